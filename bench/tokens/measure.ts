// The kernel's verifier of tokens beside libmacaroons.

import { strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { credentialsFor, describeInterface, Keyring, mint, narrow } from "@ambience/caplets";
import { encodeMessage } from "@ambience/lidl-lang";
import { idOf, loadProject } from "@ambience/manifest-model";
import { compileNative } from "@ambience/toolchain";
import { ensureDebianPackages } from "../harness/debian.ts";
import { readProject } from "../harness/project.ts";
import { inTurns, ratios } from "../harness/rounds.ts";
import type { Suite } from "../harness/suite.ts";

const ROUNDS = 9;
const NOW_SECONDS = 1_900_000_000;

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const kernel = here("../../kernel");

/** What ambience.cpp takes: a call to the guarded lamp, with a token that is narrowed four times. */
async function signedCall(): Promise<string[]> {
  const { services } = loadProject(await readProject("examples/guarded-lamp"));
  const lamp = services.find(({ name }) => name === "lamp")?.implements;
  const set = lamp?.procedures.find(({ name }) => name === "set");
  if (!lamp || !set) throw new Error("The example has no lamp.set.");

  const keyring = new Keyring(crypto.getRandomValues(new Uint8Array(32)));
  const token = [
    { expires: NOW_SECONDS + 3600 },
    { node: "hall" },
    { where: [{ procedure: "set", expression: "level <= 80" }] },
    { allow: ["set"] },
  ].reduce(
    (wider, limits) => narrow(wider, limits),
    mint(keyring, "lamp", { allow: ["set", "level"] }),
  );
  strictEqual(token.frames.length, 5);
  const call = {
    instance: idOf("lamp"),
    procedure: set.fingerprint,
    sourceNode: idOf("hall"),
    arguments: encodeMessage(set.parameters, { level: 50 }),
  };
  const bytes = [keyring.instanceRoot("lamp"), credentialsFor(token, call), call.arguments];
  const words = [
    [call.instance, call.procedure, call.sourceNode, NOW_SECONDS],
    describeInterface(lamp),
  ];
  return [
    ...bytes.map((each) => Buffer.from(each).toString("hex")),
    ...words.map((each) => each.map((word) => word.toString(16).padStart(8, "0")).join("")),
  ];
}

/** It is optimised for size, as a node's kernel is. */
async function buildVerifier(output: string, sha256: string): Promise<string> {
  const access = readdirSync(join(kernel, "access")).filter((name) => name.endsWith(".cpp"));
  const sources = [
    ...[here("ambience.cpp"), sha256, join(kernel, "crypto/sha256_block.cpp")],
    ...access.map((name) => join(kernel, "access", name)),
  ];
  await compileNative({ sources, includes: [kernel], flags: ["-Os", "-fno-sanitize=all"], output });
  return output;
}

export const measure: Suite = async (scratch) => {
  await ensureDebianPackages("g++", "libmacaroons-dev");
  const peer = join(scratch, "macaroons");
  execFileSync("g++", ["-std=c++20", "-O2", here("macaroons.cpp"), "-lmacaroons", "-o", peer]);
  const usual = await buildVerifier(join(scratch, "usual"), join(kernel, "crypto/sha256.cpp"));
  const plain = await buildVerifier(join(scratch, "portable"), here("portable_sha256.cpp"));

  const call = await signedCall();
  const timeOf = (program: string) => () =>
    Number(execFileSync(program, call, { encoding: "utf8" }));
  const { ours, portable, macaroons } = await inTurns(ROUNDS, {
    ours: timeOf(usual),
    portable: timeOf(plain),
    macaroons: timeOf(peer),
  });
  return {
    figures: [
      {
        key: "token-vs-macaroons",
        label: "Tokens of five frames verified a second, over libmacaroons with five caveats",
        values: ratios(macaroons, ours),
        target: { atLeast: 1.5 },
      },
      {
        label: "The same without the processor's SHA instructions",
        values: ratios(macaroons, portable),
      },
      { label: "One token", unit: "ns", values: ours },
      { label: "One macaroon", unit: "ns", values: macaroons },
    ],
  };
};
