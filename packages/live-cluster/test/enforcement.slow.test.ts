// kernel/test/access/enforcement.test.ts has the rules. This shows that each port applies them.

import { bytesByNode } from "@ambience/image-builder";
import { expect, onTestFinished, test } from "vitest";
import { guarded } from "../../../kernel/test/support/guarded.ts";
import { imagesOf, keyring, planOf } from "../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../src/index.ts";
import { callsTo } from "./support/clusters.ts";

test.each([
  { far: "linux", remoteIn: "far" },
  { far: "microbit-v2", remoteIn: "far" },
  { near: "linux", far: "microbit-v2", security: "forward_secrecy: true" },
  { near: "microbit-v2", far: "linux", security: "forward_secrecy: true" },
])("a narrowed wire holds with %j", async (placement) => {
  const files = guarded(placement);
  const built = await imagesOf(files, { sim: false });
  const images = bytesByNode(built);
  const cluster = await LiveCluster.start({ plan: planOf(files), images, keyring });
  onTestFinished(() => cluster.stop());
  const call = callsTo(cluster);

  expect(await call("remote", "set", { level: 80 })).toBe(80);
  expect(await call("remote", "set", { level: 81 })).toBe("denied");
  expect(await call("remote", "reset")).toBe("denied");
  expect(await call("remote", "level")).toBe(80);
  await call("battery", "drain", { to: 20 });
  await expect.poll(() => call("remote", "set", { level: 1 }), { timeout: 60_000 }).toBe("denied");
});
