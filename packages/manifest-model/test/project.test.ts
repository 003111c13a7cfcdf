import { decodeMessage } from "@ambience/lidl-lang";
import { describe, expect, test } from "vitest";
import * as yaml from "yaml";
import { idOf, isProjectFile, loadProject, networkKinds, platforms } from "../src/index.ts";
import {
  filesOf,
  greenhouse,
  load,
  planOf,
  problemsOf,
  variant,
  withoutLocations,
} from "./support/project.ts";

describe("networks", () => {
  const network = (fields: string) =>
    planOf(`format: 1\nnetworks:\n  air: { kind: radio, ${fields} }`).networks[0];

  test("have defaults", () => {
    expect(network("")).toMatchObject({ cost: 1000, jitterMicros: 0, loss: 0, duplicate: 0 });
  });

  test.each([
    ["cost: 0", { cost: 0 }],
    ["cost: '2.5'", { cost: 2.5 }],
    ["mtu: 95", { mtu: 95 }],
    ["mtu: 1KiB", { mtu: 1024 }],
    ["channel: 7", { channel: 7 }],
    ["latency: 5 ms, jitter: 250us", { latencyMicros: 5000, jitterMicros: 250 }],
    ["latency: 1.5s, jitter: 0", { latencyMicros: 1_500_000, jitterMicros: 0 }],
    ["bandwidth: 250kbps", { bitsPerSecond: 250_000 }],
    ["bandwidth: 1.5 Mbps", { bitsPerSecond: 1_500_000 }],
    ["loss: 1, duplicate: 0.25", { loss: 1, duplicate: 0.25 }],
    ["loss: 10%", { loss: 0.1 }],
  ])("read %s", (fields, expected) => {
    expect(network(fields)).toMatchObject(expected);
  });

  test("that are no radio are warned of a channel, and planned the same", () => {
    const project = load(variant("latency: 2ms", "latency: 2ms, channel: 3"));
    expect(problemsOf(project)).toEqual([
      expect.stringContaining("warning: 'channel' has no effect"),
    ]);
    expect(withoutLocations(project.plan)).toEqual(withoutLocations(planOf()));
  });
});

describe("nodes", () => {
  test.each([
    ["browser", "websocket serial xbee"],
    ["nodejs", "udp websocket serial xbee"],
    ["linux", "udp serial xbee"],
    ["x86-64-vm", "udp"],
    ["microbit-v2", "serial radio xbee"],
    ["nrf52840-dk", "serial radio xbee"],
    ["nrf52840-mdk", "serial radio xbee"],
    ["stm32f746-disco", "udp serial xbee"],
    ["stm32f746-nucleo", "udp serial xbee"],
  ])("%s joins %s, even alone, and nothing else", (platform, links) => {
    const joins = (kind: string) =>
      load(
        `format: 1\nnetworks: { n: { kind: ${kind} } }\nnodes: { a: { platform: ${platform}, networks: [n] } }`,
      ).plan;
    expect(networkKinds.filter(joins).join(" ")).toBe(links);
    expect(platforms.map(({ name }) => name)).toContain(platform);
  });

  test("take a map of networks with addresses and roles", () => {
    const links = "{ usb: , web: { address: 127.0.0.1:9000, role: serves } }";
    expect(planOf(variant("[usb, web]", links)).nodes[0]?.links).toEqual([
      { network: "usb", role: "both" },
      { network: "web", role: "serves", address: "127.0.0.1:9000" },
    ]);
  });
});

describe("placement", () => {
  test.each([
    ["drivers", "direct", "shed"],
    ["shed", "ipc", "shed"],
    ["hub", "network", "hub usb shed"],
    ["tab", "network", "tab web hub usb shed"],
  ])("a client in %s calls by %s", (place, kind, path) => {
    expect(planOf(variant("in: tab", `in: ${place}`)).bindings).toEqual([
      { client: "thermostat", slot: "sensor", server: "probe", kind, path: path.split(" ") },
    ]);
  });

  test("an instance on a node has a group of its own, and an empty group stays", () => {
    const text = variant("groups:", "groups:\n  spare: { node: shed, memory: 16KiB }");
    const groups = [
      { name: "drivers", node: "shed", kernel: true, instances: ["probe"] },
      { name: "spare", node: "shed", kernel: false, memory: 16_384, instances: [] },
      { name: "thermostat", node: "tab", kernel: false, instances: ["thermostat"] },
    ];
    const defaults = { watchdogMicros: 2e6, backoffMicros: 1e6 };
    expect(withoutLocations(planOf(text).groups)).toEqual(
      groups.map((group) => ({ ...group, ...defaults })),
    );
  });

  test("an interface fills a slot that needs its base", () => {
    const plan = planOf(variant("service: probe", "service: fine"));
    expect(plan.services.map(({ name }) => name)).toEqual(["fine", "thermostat"]);
  });

  test("ids come from names, so a new instance changes no other", () => {
    const more = planOf(variant("instances:", "instances:\n  a: { service: probe, in: hub }"));
    expect(withoutLocations(more.instances.slice(1))).toEqual(withoutLocations(planOf().instances));
    expect(more.instances[0]?.id).toBe(idOf("a"));
  });

  test.each(["true", "null", "constructor", "Bed-1_b", "e5"])("%s is a name", (name) => {
    const plan = planOf(greenhouse.replaceAll("drivers", name).replaceAll("usb", name));
    expect(plan.instances[0]?.group).toBe(name);
    expect(plan.bindings[0]?.path).toEqual(["tab", "web", "hub", name, "shed"]);
  });
});

describe("config", () => {
  function configOf(declared: string, given: string) {
    const service = `implements: farm::sensor\nconfig:\n  value: ${declared}`;
    const text = variant("service: probe", `service: probe\n    config: { ${given} }`);
    const plan = planOf(text, { "services/probe/service.yaml": service });
    const bytes = Uint8Array.from(plan.instances[0]?.config ?? []);
    return decodeMessage(plan.services[0]?.config ?? [], bytes).value;
  }

  test.each([
    ["{ type: f32, default: 20 }", "", 20],
    ["{ type: f32, default: 20 }", "value: 0", 0],
    ["{ type: bool, default: true }", "value: False", false],
    ["{ type: string, default: '' }", "", ""],
    ["string_view", "value: 007", "007"],
    ["u64", "value: 18446744073709551615", 18446744073709551615n],
    ["u8", "value: 0x10", 16],
    ["farm::valve", "value: open", "open"],
    ["vector<i8>", "value: [-1, 2]", [-1, 2]],
    ["farm::order", "value: { litres: 3 }", { litres: 3 }],
  ])("%s given %j", (declared, given, expected) => {
    expect(configOf(declared, given)).toEqual(expected);
  });

  test("a field without a default must be given", () => {
    const service = "implements: farm::sensor\nconfig: { pin: u8 }";
    expect(problemsOf(load(greenhouse, { "services/probe/service.yaml": service }))).toEqual([
      "deployment.yaml:16:3: error: 'probe' is missing the config field 'pin'\n  hint: add 'pin: ...'",
    ]);
  });
});

describe("exports and sleep", () => {
  const exporting = (entry: string) => `${greenhouse}exports:\n  ${entry}\n`;
  const sleeping = (sleep: string) => variant("[usb] }", `[usb], sleep: ${sleep} }`);

  test.each([
    ["did you mean 'thermostat'?", exporting("thermostats: { via: hub }")],
    ["expected a nodejs node", exporting("probe: { via: shed }")],
    ["from 0 to 65535", exporting("probe: { via: hub, port: 70000 }")],
    ["no longer than 'every'", sleeping("{ every: 1s, awake: 2s }")],
  ])("are refused with: %s", (words, text) => {
    const project = load(text);
    expect(problemsOf(project).join()).toContain(words);
    expect(project.plan).toBeUndefined();
  });
});

describe("files", () => {
  const data = yaml.parse(greenhouse);
  test.each([
    ["a BOM and CRLF", `\uFEFF${greenhouse.replaceAll("\n", "\r\n")}`],
    ["CR", greenhouse.replaceAll("\n", "\r")],
    ["no final newline", greenhouse.trimEnd()],
    ["document markers", `%YAML 1.2\n---\n${greenhouse}...\n`],
    ["JSON", JSON.stringify(data, null, "\t")],
    ["block style, sorted", yaml.stringify(data, { indent: 4, sortMapEntries: true })],
    ["a merge", variant("service: probe", "<<: &base { service: probe, in: hub }")],
    ["a blank section", `${greenhouse}exports:\n`],
  ])("a manifest with %s plans alike", (_, text) => {
    expect(withoutLocations(planOf(text))).toEqual(withoutLocations(planOf()));
  });

  test("an empty project has an empty plan", () => {
    const { plan } = loadProject(new Map([["deployment.yaml", "format: 1"]]));
    expect(plan).toMatchObject({ nodes: [], groups: [], bindings: [] });
  });

  test("another deployment is planned alone", () => {
    const files = filesOf("{ broken", { "deployment-one.yaml": variant("in: tab", "in: drivers") });
    const { plan } = loadProject(files, { deployment: "deployment-one.yaml" });
    expect(plan?.bindings[0]?.kind).toBe("direct");
  });

  test("interfaces lie in any folder under interfaces/, and import each other", () => {
    const plan = planOf(greenhouse, {
      "interfaces/a/b/more.lidl":
        'import "farm.lidl";\nservice more : farm::sensor { id() -> u8; }',
      "services/probe/service.yaml": "implements: more",
    });
    expect(plan.services[0]?.implements.procedures.map(({ name }) => name)).toEqual([
      "sample",
      "id",
    ]);
  });

  test("a plan survives JSON", () => {
    expect(JSON.parse(JSON.stringify(planOf()))).toEqual(planOf());
  });

  test("only a project's own paths are its files", () => {
    const own = [
      "deployment-a.yaml",
      "layout.json",
      "interfaces/a/é b.lidl",
      "services/a/lib/b.hpp",
      "tests/a.yml",
      "README.md",
    ];
    const foreign = [
      "../deployment.yaml",
      "/deployment.yaml",
      "services/../a.cpp",
      ".ambience/a.md",
      "services\\a\\a.cpp",
      "C:a.md",
      "package.json",
      "node_modules/a/README.md",
      "",
    ];
    expect([...own, ...foreign].filter(isProjectFile)).toEqual(own);
  });
});
