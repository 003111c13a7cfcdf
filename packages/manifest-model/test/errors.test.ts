import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatYaml, idOf, loadProject, loadScenario } from "../src/index.ts";
import {
  expectError,
  filesOf,
  greenhouse,
  load,
  marked,
  planOf,
  problemsOf,
  replaced,
  thermostatService,
  variant,
} from "./support/project.ts";

/** The code, what is replaced, its replacement with `‸` at the error, and words of the error. */
type Case = [code: string, from: string, to: string, words: string];

describe("a fault in the manifest gets one error, at its place", () => {
  test.each<Case>([
    ["yaml-syntax", "    in: drivers", "‸\tin: drivers", "indent with spaces"],
    ["yaml-syntax", "in: drivers", "‸in drivers", "missing ': '"],
    ["yaml-syntax", "in: drivers", "in: ‸a: b", "quotes"],
    ["yaml-syntax", "kernel: true }\n\n", "kernel: true\n\n‸", "close every {"],
    ["yaml-syntax", "groups:", "‸---\ngroups:", "one YAML document"],
    ["yaml-syntax", "format: 1", "‸```yaml\nformat: 1", "Markdown"],
    ["yaml-syntax", "in: drivers", "in:‸\u00A0drivers", "no-break"],
    ["yaml-syntax", "in: drivers", "<<: ‸drivers", "merges a map"],
    ["conflict-marker", "groups:", "‸<<<<<<< HEAD\ngroups:", "merge conflict"],
    ["duplicate-key", "  tab:", "  ‸hub:", "duplicate key 'hub'"],
    ["unknown-anchor", "in: drivers", "in: ‸*place", "define &place"],
    ["yaml-tag", "in: drivers", "in: !include ‸drivers", "!include"],
    ["newer-format", "format: 1", "format: ‸2", "update Ambience"],
    ["missing-key", "format: 1", "‸", "format: 1"],
    ["missing-key", "probe:\n    service: probe", "‸probe:", "add 'service: ...'"],
    ["unknown-key", "instances:", "‸instance:", "did you mean 'instances'?"],
    ["unknown-key", "latency", "‸latancy", "did you mean 'latency'?"],
    ["unknown-key", "platform: nodejs", "‸Platform: nodejs", "did you mean 'platform'?"],
    ["unknown-key", "kind: serial", "‸kind:serial", "space after the colon"],
    ["unknown-key", "latency: 2ms", "loss: 0,‸5", "decimals with a point"],
    ["unknown-key", "in: drivers", "‸in\u200B: drivers", "invisible character"],
    ["unknown-key", "kernel: true", "‸__proto__: true", "choose from: node, kernel, memory"],
    ["unknown-network-kind", "serial", "‸seriel", "did you mean 'serial'?"],
    ["unknown-platform", "microbit-v2", "‸microbit_v2", "did you mean 'microbit-v2'?"],
    ["unknown-network", "[usb] }", "[‸ubs] }", "did you mean 'usb'?"],
    ["unknown-role", "[usb] }", "{ usb: { role: ‸serve } } }", "did you mean 'serves'?"],
    ["unknown-node", "node: shed", "node: ‸shad", "did you mean 'shed'?"],
    ["unknown-group-or-node", "in: drivers", "in: ‸driver", "did you mean 'drivers'?"],
    ["unknown-group-or-node", "in: drivers", "in: ‸constructor", "choose from"],
    ["unknown-service", "service: probe", "service: ‸prob", "did you mean 'probe'?"],
    ["unknown-service", "service: probe", "service: ‸ｐｒｏｂｅ", "did you mean 'probe'?"],
    ["unknown-instance", "sensor: probe", "sensor: ‸probes", "did you mean 'probe'?"],
    ["unknown-slot", "sensor: probe", "‸senser: probe", "did you mean 'sensor'?"],
    ["unknown-config-field", "target", "‸targit", "did you mean 'target'?"],
    [
      "unwired-slot",
      "thermostat:\n    service: thermostat\n    in: tab # also works in hub\n    deps: { sensor: probe }",
      "‸thermostat:\n    service: thermostat\n    in: tab",
      "is implemented by: probe",
    ],
    [
      "wrong-interface",
      "sensor: probe",
      "sensor: ‸thermostat",
      "needs the interface farm::sensor, but 'thermostat' implements farm::climate",
    ],
    ["wrong-interface", "sensor: probe", "sensor: ‸shed.led", "implements ambience::led"],
    ["unknown-device", "sensor: probe", "sensor: ‸local.led", "its own node, 'tab', has no"],
    ["unsupported-link", "[usb] }", "[usb, ‸web] }", "microbit-v2 has no websocket link"],
    ["duplicate-link", "[usb] }", "[usb, ‸usb] }", "listed twice"],
    ["bad-name", "  tab:", "  ‸2tab:", "not a valid name"],
    ["bad-name", "  tab:", "  ‸täb:", "starts with a letter"],
    ["bad-value", "[usb] }", "‸usb }", "expected a list"],
    ["bad-value", "{ sensor: probe }", "‸[probe]", "expected a map"],
    ["bad-value", "in: drivers", "‸in:", "found nothing"],
    ["bad-value", "kernel: true", "kernel: ‸yes", "true or false"],
    ["bad-value", "2ms", "‸2", "with its unit"],
    ["bad-value", "2ms", "‸-2ms", "a duration"],
    ["bad-value", "latency: 2ms", "loss: ‸10", "from 0 to 1"],
    ["bad-value", "latency: 2ms", "cost: ‸-1", "a number from 0"],
    ["bad-value", "latency: 2ms", "mtu: ‸94", "from 95B"],
    ["bad-value", "latency: 2ms", "bandwidth: ‸9kBps", "bits a second"],
    ["bad-value", "kernel: true", "memory: ‸16KB", "KiB"],
    ["bad-value", "target: 22", "target: ‸warm", "a number (f32)"],
    ["over-ram", "kernel: true", "memory: ‸129KiB", "has 128KiB of RAM"],
    [
      "over-ram",
      "kernel: true }",
      "memory: 100KiB }\n  more: { node: shed, memory: ‸29KiB }",
      "other groups take 100KiB",
    ],
    [
      "ambiguous-place",
      "\ninstances:",
      "  hub: { node: hub }\ninstances:\n  a: { service: probe, in: ‸hub }",
      "both a group and a node",
    ],
    [
      "name-clash",
      "instances:",
      "instances:\n  drivers: { service: probe, in: ‸hub }",
      "already a group named 'drivers'",
    ],
  ])("%s: %j to %j", (code, from, to, words) => {
    const { text, start } = marked(variant(from, to));
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      const project = load(saved);
      expectError(project, { file: "deployment.yaml", start, code, words });
      expect(project.plan).toBeUndefined();
    }
  });

  test.each([
    ["[usb, web]", "[usb]", "add 'usb' to the networks of 'tab'"],
    ["[usb] }", "{ usb: { role: calls } } }", "'shed' only calls on 'usb'"],
    ["[web] }", "{ web: { role: serves } } }", "'tab' only serves on 'web'"],
  ])("a missing route names both ends and a cure: %s to %s", (from, to, words) => {
    const { text, start } = marked(replaced(variant(from, to), "sensor: probe", "sensor: ‸probe"));
    const project = load(text);
    expectError(project, { file: "deployment.yaml", start, code: "no-route", words });
    expect(project.diagnostics[0]?.message).toBe(
      "no route from 'thermostat' on node 'tab' to 'probe' on node 'shed'",
    );
  });

  test("two names with one id", () => {
    const seen = new Map<number, string>();
    let name = "n";
    while (!seen.has(idOf(name))) {
      seen.set(idOf(name), name);
      name = `n${(seen.size * 7919).toString(36)}`;
    }
    const nodes = `nodes:\n  ${seen.get(idOf(name))}: { platform: linux }\n  ‸${name}: { platform: linux }`;
    const { text, start } = marked(variant("nodes:", nodes));
    expectError(load(text), {
      file: "deployment.yaml",
      start,
      code: "id-collision",
      words: "rename",
    });
  });
});

describe("a fault in service.yaml gets one error, and none in the manifest", () => {
  const file = "services/thermostat/service.yaml";
  test.each<Case>([
    ["yaml-syntax", "  sensor", "‸\tsensor", "indent with spaces"],
    ["unknown-key", "needs", "‸need", "did you mean 'needs'?"],
    ["unknown-key", "default", "‸defualt", "did you mean 'default'?"],
    ["missing-key", "implements: farm::climate\n", "‸", "add 'implements: ...'"],
    ["newer-format", "needs:", "format: ‸2\nneeds:", "format 2"],
    ["unknown-interface", "farm::climate", "‸farm::climat", "did you mean 'farm::climate'?"],
    ["unknown-interface", "farm::sensor", "‸sensor", "did you mean 'farm::sensor'?"],
    ["bad-type", "f32", "‸f33", "f33"],
    ["bad-value", "f32, default: 20", "u8, default: ‸256", "bad u8"],
    ["bad-name", "target", "‸a b", "not a valid name"],
    ["name-clash", "  sensor:", "  a-b: farm::sensor\n  ‸a_b:", "both 'a_b' in C++"],
  ])("%s: %j to %j", (code, from, to, words) => {
    const { text, start } = marked(replaced(thermostatService, from, to));
    expectError(load(greenhouse, { [file]: text }), { file, start, code, words });
  });

  test("a service with no source", () => {
    const file = "services/bare/service.yaml";
    const project = load(greenhouse, { [file]: "implements: farm::sensor" });
    const start = { line: 1, column: 1 };
    expectError(project, { file, start, code: "no-source", words: "add services/bare/bare.cpp" });
  });
});

test("a fault in lidl is not echoed by the services that use it", () => {
  const { diagnostics } = load(greenhouse, { "interfaces/farm.lidl": "service {" });
  expect([...new Set(diagnostics.map(({ file }) => file))]).toEqual(["interfaces/farm.lidl"]);
});

test("a missing manifest suggests the nearest", () => {
  const files = filesOf(greenhouse, { "deployment-field.yaml": greenhouse });
  expect(problemsOf(loadProject(files, { deployment: "deployment-feild.yaml" }))).toEqual([
    "deployment-feild.yaml:1:1: error: the project has no deployment-feild.yaml\n  hint: did you mean 'deployment-field.yaml'?",
  ]);
});

test("a manifest with a wrong name can still be drawn, and one with a wrong shape cannot", () => {
  const project = load(variant("instances:", "instances:\n  lost: { service: probe, in: moon }"));
  expect(project.manifest?.instances[0]).toMatchObject({ name: "lost", in: "moon" });
  expect(project.bindings).toEqual(planOf().bindings);
  expect(load(variant("instances:", "things:")).manifest).toBeUndefined();
});

test("damaged files never throw, and every problem lies in its file", () => {
  const plan = planOf();
  const scenario =
    "steps:\n  - call: thermostat.water\n    with: { order: { litres: 2 }, beds: [1], pins: [true, false] }\n    expect: open\n";
  const scraps = [
    ..."{}[]:,-#&*!|>'\"?%\n\r\t 0x",
    "<<: ",
    "~",
    "1e999",
    "&a ",
    "*a",
    "\u{1F331}",
    "",
  ];
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...scraps)), {
    maxLength: 3,
  });
  const property = fc.property(damage, (cuts) => {
    const damaged = (whole: string) =>
      cuts.reduce((text, [seed, length, scrap]) => {
        const at = seed % text.length;
        return text.slice(0, at) + scrap + text.slice(at + length);
      }, whole);
    const files = filesOf(damaged(greenhouse), {
      "services/fine/service.yaml": damaged(thermostatService),
      "tests/a.yaml": damaged(scenario),
    });
    const { diagnostics } = loadScenario("tests/a.yaml", damaged(scenario), plan);
    const formatted = formatYaml("tests/a.yaml", damaged(scenario));
    if ("diagnostics" in formatted) diagnostics.push(...formatted.diagnostics);
    for (const { file, start } of [...loadProject(files).diagnostics, ...diagnostics]) {
      const line = files.get(file)?.split(/\r\n?|\n/)[start.line - 1];
      expect(line?.length).toBeGreaterThanOrEqual(start.column - 1);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
