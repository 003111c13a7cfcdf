// Files as people save them: each gives the clean project's result, or a message that names the cause.

import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { applyEdit, defaultDeployment, loadSuite } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { withoutLocations } from "../../../packages/manifest-model/test/support/project.ts";
import { checkProject, ProjectFolder } from "../src/project/index.ts";

const manifest = defaultDeployment;
const service = "services/thermostat/service.yaml";
const scenario = "tests/morning.yaml";
const lidl = "interfaces/greenhouse.lidl";
const cpp = "services/probe/probe.cpp";

type Change = (text: string) => string | Buffer;

async function check(root: string) {
  const project = await checkProject(await ProjectFolder.open(root), manifest);
  const suite = project.plan ? loadSuite(project.files, manifest, project.plan) : [];
  const inScenarios = suite.flatMap(({ diagnostics }) => diagnostics);
  const problems = [...project.diagnostics, ...project.unreadableScenarios, ...inScenarios];
  return {
    result: withoutLocations([project.plan, suite]),
    problems: problems.map(formatDiagnostic),
  };
}

async function copyWith(path: string, change: Change): Promise<string> {
  const root = await copyGreenhouse();
  const text = await readFile(join(root, path), "utf8");
  expect(change(text)).not.toBe(text);
  await writeFile(join(root, path), change(text));
  return root;
}

async function expectClean(path: string, change: Change): Promise<void> {
  expect(await check(await copyWith(path, change))).toEqual(await check(await copyGreenhouse()));
}

async function expectCause(path: string, change: Change, cause: string): Promise<void> {
  const [first = ""] = (await check(await copyWith(path, change))).problems;
  expect(first).toContain(cause);
  expect(first.split(":")[0]).toBe(path);
}

const lineEnds: [string, (text: string) => string][] = [
  ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text) => text.replaceAll("\n", "\r")],
];
const diff3 = "<<<<<<< HEAD\na\n||||||| base\nb\n=======\nc\n>>>>>>> theirs\n";

describe.each([manifest, service, scenario, lidl, cpp])("%s", (path) => {
  test.each<[string, Change]>([
    ...lineEnds,
    ["mixed line ends", (text) => text.replace("\n", "\r\n").replace(/\n$/, "\r")],
  ])("may have %s", (_, change) => expectClean(path, change));

  test.each<[string, Change]>([
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["Latin-1", (text) => Buffer.from(`${text}°`, "latin1")],
    ["conflict", (text) => text + (path.endsWith(".yaml") ? diff3 : `/*\n${diff3}*/`)],
  ])("is told of %s", (cause, change) => expectCause(path, change, cause));
});

test.each([
  [manifest, "2ms", "'2\u00a0MS'"],
  [manifest, "2ms", "2ms, mtu: 16 kib, cost: '1000', loss: 0 %"],
  [manifest, "true", "True"],
  [manifest, "22", "022"],
  [manifest, "service: probe", "service:\tprobe"],
  [
    manifest,
    "networks:\n  usb: { kind: serial }",
    "x-a: &a { kind: serial }\nnetworks:\n  usb: { <<: *a }",
  ],
  [scenario, "samples: 4", 'samples: "4"'],
  [lidl, "    celsius", "\t\u00a0celsius"],
])("in %s, %j may be %j", (path, from, to) => expectClean(path, (text) => text.replace(from, to)));

test.each([
  [manifest, "2ms", "“2ms”", "curly quotes"],
  [manifest, "2ms", "2ms, mtu: 16KB", "1000 or 1024"],
  [manifest, "2ms", "2ms, mtu: 100.5B", "'100.5B'"],
  [manifest, "2ms", "2ms, cost: 1,000", "a comma ends a value"],
  [manifest, "2ms", "2ms, loss: 0,5%", "a comma ends a value"],
  [manifest, "2ms", "2ms, cost: 1.000", "thousands"],
  [manifest, "2ms", "2ms, bandwidth: 115.200bps", "thousands"],
  [manifest, "{ target: 22 }", "\n      target: 22,5", "decimals with a point"],
  [manifest, "22", "−22", "typographic dash"],
  [manifest, "22", "1e999", "'1e999'"],
  [manifest, "true", "yes", "true or false"],
  [manifest, "nodes:", "Nodes:", "did you mean 'nodes'?"],
  [manifest, "nodejs", "NodeJS", "did you mean 'nodejs'?"],
  [manifest, "serial", "Serial", "did you mean 'serial'?"],
  [manifest, "in: drivers", "in: Drivers", "did you mean 'drivers'?"],
  [manifest, "in: tab #", "in: tab#", "a comment starts with a space"],
  [manifest, "  probe:", "\tprobe:", "indent with spaces"],
  [manifest, "  probe:", "\u00a0\u00a0probe:", "no-break"],
  [manifest, "groups:", "---\ngroups:", "one YAML document"],
  [manifest, "groups:", "nodes:", "duplicate key"],
  [manifest, "groups:", "defaults: &a { b: c }\ngroups:", "starts with 'x-'"],
  [scenario, "heat the east bed", "“heat the east bed”", "curly quotes"],
  [scenario, "heat the east bed", "heat the east bed\u00a0", "unusual space"],
  [scenario, "heat the east bed", "|\n      <<<<<<< HEAD\n      a", "conflict"],
  [scenario, "number: 6", "number: 1.000", "thousands"],
  [service, "f32, default: 20", "vector<f32>, default: [0,5, 1,5]", "'0,5' is read as two"],
  [service, "f32, default: 20", "vector<u32>, default: [1,000]", "'1,000' is read as two"],
])("in %s, %j as %j is told: %s", (path, from, to, cause) =>
  expectCause(path, (text) => text.replace(from, to), cause),
);

test.each([
  [service, "services/thermostat/Service.yml"],
  [scenario, "tests/morning.YAML"],
  [scenario, "tests/morning.yaml.txt"],
  [lidl, "interfaces/greenhouse.LIDL"],
  [cpp, "services/probe/probe.cc"],
  ["tests", "Tests"],
])("%s, saved as %s, is not passed over", async (path, misnamed) => {
  const root = await copyGreenhouse();
  await rename(join(root, path), join(root, misnamed));
  expect((await check(root)).problems).toEqual([expect.stringContaining(`Rename it to ${path}.`)]);
});

test.each(lineEnds)("an edit from the canvas keeps %s", async (_, change) => {
  const root = await copyWith(manifest, change);
  const folder = await ProjectFolder.open(root);
  const { text = "", revision = null } = (await folder.inspect(manifest)).current ?? {};
  const edited = applyEdit(text, { type: "add-network", name: "air", kind: "radio" });
  await folder.save({ path: manifest, text: edited, base: revision });
  const expected = text.replace("2ms }\n", "2ms }\n  air: { kind: radio }\n");
  expect(await readFile(join(root, manifest), "utf8")).toBe(change(expected));
});
