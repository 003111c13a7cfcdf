import { expect, test } from "vitest";
import { startLinuxNode } from "../support/linux-node.ts";
import { clumsyProject, mishaps, reportOf } from "../support/mishaps.ts";
import { imagesOf, simulate } from "../support/projects.ts";

test.each(mishaps)("%s in wasm is reported with its line", async (what) => {
  const { call, events } = await simulate(clumsyProject("nodejs"));
  expect(await call("victim.suffer", { what })).toBe("error crashed");
  expect(events.filter(({ type }) => type === "crashed")).toMatchObject([reportOf(what)]);
});

test.each(mishaps)("%s on Linux is reported with its line", async (what) => {
  const { call, crashes } = await startLinuxNode(clumsyProject("linux"));
  expect(await call("victim.suffer", { what })).toBe("error crashed");
  expect(crashes()).toMatchObject([reportOf(what)]);
});

test("lines are in a board's ELF, and moving them changes nothing in its flash", async () => {
  const files = clumsyProject("microbit-v2");
  const [before] = await imagesOf(files, { sim: false });
  const path = "services/clumsy/clumsy.cpp";
  const [after] = await imagesOf(files.set(path, `\n${files.get(path)}`), { sim: false });
  expect(after.sha256).not.toBe(before.sha256);
  expect(after.identity).toBe(before.identity);
  expect(Buffer.from(after.bytes.bin).equals(before.bytes.bin)).toBe(true);
});
