import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ambience, succeeds } from "../support/command.ts";
import { copyExample } from "../support/examples.ts";

test.each([
  ["deployment.yaml", 5],
  ["deployment-edge.yaml", 5],
  ["deployment-two-sensors.yaml", 6],
])("the camera trap's scenarios pass under %s", async (deployment, count) => {
  const output = await succeeds(
    await copyExample("camera-trap"),
    "test",
    "--deployment",
    deployment,
  );
  expect(output).toContain(`${count} passed, 0 failed`);
});

test("the camera trap runs live on two emulated boards, a VM, Node.js and a tab", async () => {
  const output = await succeeds(await copyExample("camera-trap"), "test", "--on", "live");
  expect(output).toContain("1 passed, 0 failed (live)");
}, 600_000);

test("the camera trap judges a picture by its pixels, not by its name", async () => {
  const root = await copyExample("camera-trap");
  const ring = Array.from({ length: 32 * 24 }, (_, at) => {
    const radius = Math.hypot((at % 32) - 16, (at >> 5) - 12);
    return radius > 7 && radius < 9 ? 1 : 0;
  });
  await writeFile(join(root, "pictures/sketch.pgm"), `P2 32 24 1\n${ring.join(" ")}\n`);
  const { status, stdout, stderr } = await ambience(root, "test");
  expect(status).toBe(1);
  expect(stdout).toContain("4 passed, 1 failed");
  expect(stderr).toMatch(/own-picture\.yaml:7:.* gave "unknown", expected "hare"/);
});
