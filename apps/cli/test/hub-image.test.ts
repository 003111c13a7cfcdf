import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Signer } from "@ambience/agent/protocol";
import { Keyring } from "@ambience/caplets";
import { loadProject } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import {
  copyGreenhouse,
  scratchFolder,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { makeHubFolder } from "../../server/src/hub/records/kept-file.ts";
import { Records } from "../../server/src/hub/records/records.ts";
import { fails, succeeds } from "./support/command.ts";

/** Its one release has a board, each of whose files holds the name of its format. */
async function projectWithRelease(): Promise<string> {
  const root = await copyGreenhouse();
  const deployment = "deployment.yaml";
  const files = new Map([[deployment, "format: 1\nnodes: { shed: { platform: microbit-v2 } }"]]);
  const { plan } = loadProject(files);
  const bytes = { image: Buffer.from("elf"), hex: Buffer.from("hex"), bin: Buffer.from("bin") };
  const hash = "0".repeat(64);
  const images = [{ node: "shed", platform: "microbit-v2", identity: hash, sha256: hash, bytes }];
  const signer = new Signer(Keyring.fromSeed(1));
  await makeHubFolder(root);
  const { releases, ledger } = await Records.open(root);
  await releases.add({ number: 1, deployment, files, plan, images }, signer);
  await ledger.update(() => ({
    signingKey: signer.publicKey,
    lastNumber: 1,
    releases: [{ number: 1, outcome: "finished" }],
  }));
  return root;
}

test("a board's image has the format that its file's ending names, and an unknown one is refused", async () => {
  const [root, folder] = [await projectWithRelease(), await scratchFolder()];
  const writeTo = ["hub", "image", root, "--node", "shed", "--release", "1", "--out"];
  expect(await fails(2, folder, ...writeTo, "shed.uf2")).toContain(".elf, not as .uf2");
  expect(await readdir(folder)).toEqual([]);
  await succeeds(folder, ...writeTo, "shed.BIN");
  expect(await readFile(join(folder, "shed.BIN"), "utf8")).toBe("bin");
});
