import fc from "fast-check";
import { expect, test } from "vitest";
import type { Location } from "vscode-languageserver-types";
import { everyKey } from "../../manifest-model/test/support/every-key.ts";
import { filesOf, greenhouse, marked } from "../../manifest-model/test/support/project.ts";
import { LanguageService, RenameRefused } from "../src/index.ts";

const manifest = "deployment.yaml";
const scenario = "tests/a.yaml";
const service = "services/relay/service.yaml";
const lidl = `namespace lamps;
service lamp {
  /// Fades to a level.
  dim(/** In percent. */ level: u8, slowly: optional<bool>);
}`;

function ask(path: string, written: string) {
  const { text, start } = marked(written);
  const files = filesOf(`${greenhouse}  bulb: { service: bulb, in: hub }\n`, {
    "interfaces/lamps.lidl": lidl,
    "services/bulb/service.yaml": "implements: lamps::lamp\nneeds: { led: ambience::led }",
    [path]: text,
  });
  const position = { line: start.line - 1, character: start.column - 1 };
  const language = new LanguageService(files);
  return {
    items: () => language.completion(path, position),
    hover: () => JSON.stringify(language.hover(path, position)?.contents),
  };
}

const withNode = (node: string) => greenhouse.replace("nodes:\n", `nodes:\n  new:${node}\n`);
const withInstance = (instance: string) => `${greenhouse}  new:${instance}\n`;

test.each([
  [manifest, "format: 1\nnodes:\ngroups:\n‸", "security networks instances imports exports"],
  [
    manifest,
    withNode("\n    pla‸\n    networks: []"),
    "platform devices facts security sleep updates",
  ],
  [manifest, withNode(" { platform: linux, networks: [usb, ‸"), "web"],
  [manifest, withNode("\n    networks:\n      - ‸"), "usb web"],
  [manifest, withNode("\n    networks:\n      usb:\n      ‸"), "web"],
  [manifest, withNode(" { networks: { usb: { role: '‸"), "calls serves both"],
  [manifest, withNode(" { platform: browser, devices: [‸] }"), "panel storage"],
  [manifest, withNode(" { platform: microbit-v2, devices: { a: { kind: i2c, ‸ } } }"), "scl sda"],
  [manifest, withInstance("\n    in: ‸ # a comment"), "drivers shed hub tab"],
  [manifest, withInstance(" { service: relay, deps: { ‸"), "next"],
  [manifest, withInstance(" { service: relay, deps: { next: ‸ } }"), "probe"],
  [manifest, withInstance(" { service: bulb, in: shed, deps: { led: ‸"), "local.led shed.led"],
  [manifest, withInstance(" { service: relay, deps: { next: { allow: [‸] } } }"), "sample"],
  [manifest, withInstance("\n    service: thermostat\n    config:\n      t‸"), "target"],
  [manifest, withInstance(" { <<: { service: relay }, deps: { ‸ } }"), "next"],
  [manifest, `${greenhouse}exports:\n  probe: { via: ‸ }`.replaceAll("\n", "\r\n"), "hub"],
  [manifest, "groups:\n  a\n  b: { node: [ }\nnetworks:\n  a: { kind: ra‸ }", /^udp .* xbee$/],
  [manifest, "format: 1 # ‸", ""],
  [manifest, "nodes:\n  a:\n    platform:‸", ""],
  [service, "implements: farm::‸", /^farm::sensor .*lamps::lamp .*ambience::led/],
  [service, "config:\n  a: vector<f‸>", /^bool .* farm::reading/],
  [service, "config: { a: { type: farm::valve, default: ‸ } }", "shut open"],
  [scenario, "steps:\n  - ‸", /^call wait cut .* reset rollout$/],
  [scenario, "steps:\n  - wait: 1s‸", ""],
  [scenario, "steps:\n  - cut: usb\n    ‸", "at"],
  [scenario, "steps:\n  - call: ‸", /^probe.sample thermostat.average .* shed.led.toggle/],
  [scenario, "steps:\n  - call: bulb.dim\n    with:\n      ‸", "level slowly"],
  [scenario, "steps:\n  - { call: bulb.dim, with: { slowly: ‸", "true false null"],
  [scenario, "steps:\n- { call: thermostat.water, with: { order: { ‸ } } }", "stop litres"],
  [scenario, "steps:\n  - expect: ‸\n    call: thermostat.water", "shut open"],
  [scenario, "steps: [{ check: shed.led, expect: ‸ }]", "true false"],
  [scenario, "steps: [{ crash: ‸ }]", "drivers thermostat bulb"],
  [scenario, "steps: [{ wired: thermostat.sensor, allows: [‸] }]", "sample"],
  [scenario, "fixed: { instances: { thermostat: { config: { ‸ } } } }", "target"],
])("completes %s: %#", (path, text, expected) => {
  const labels = ask(path, text)
    .items()
    .map(({ label }) => label)
    .join(" ");
  if (typeof expected === "string") expect(labels).toBe(expected);
  else expect(labels).toMatch(expected);
});

test.each([
  ["steps:\n  - c‸", "call: "],
  ["steps:\n  - c‸ll: probe.sample", "call"],
  ["steps:\n  c‸", "- call: "],
  ["steps:\n  - wait: 1s\n  c‸", "- call: "],
  ["steps:\n  - call: bulb.dim\n    ‸", "with:"],
  ["steps:\n  - { call: bulb.dim, ‸ }", "with: "],
])("inserts only the punctuation that %j lacks", (text, newText) => {
  expect(ask(scenario, text).items()[0]?.textEdit).toMatchObject({ newText });
});

test("explains keys and names, with the doc comments of lidl", () => {
  expect(ask(manifest, "nodes: { a: { plat‸form: linux } }").hover()).toContain("image runs on");
  expect(ask(scenario, "steps: [{ ca‸ll: a.b, with: {} }]").hover()).toContain("as its owner");
  const argument = "steps: [{ call: bulb.dim, with: { le‸vel: 1 } }]";
  expect(ask(scenario, argument).hover()).toMatch(/u8.*In percent/);
  expect(ask(scenario, "steps: [{ call: bulb.d‸im }]").hover()).toContain("Fades to a level");
  expect(ask(manifest, "unk‸nown: 1").hover()).toBeUndefined();
});

test("answers anywhere in text that is cut off or has a hole", () => {
  const cuts = fc.tuple(fc.constantFrom(manifest, "tests/all.yaml"), fc.nat(1500), fc.nat(2000));
  const property = fc.property(cuts, ([path, from, length]) => {
    const text = everyKey.get(path) ?? "";
    const items = ask(path, `${text.slice(0, from)}‸${text.slice(from + length)}`).items();
    expect(new Set(items.map(({ label }) => label)).size).toBe(items.length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a manifest's names lead to their entries and their uses", () => {
  const steps = "steps:\n  - call: shed.led.toggle\n  - { crash: thermostat }\n  - restart: 'shed'";
  const language = new LanguageService(filesOf(greenhouse, { [scenario]: steps }));
  const spell = (places: Location[]) =>
    places.map(
      ({ uri, range: { start, end } }) =>
        `${uri}:${start.line}:${start.character}-${end.character}`,
    );
  expect(spell(language.references(scenario, { line: 1, character: 11 }))).toEqual([
    "deployment.yaml:7:2-6",
    "deployment.yaml:12:19-23",
    "tests/a.yaml:1:10-14",
    "tests/a.yaml:3:14-18",
  ]);
  const definition = (path: string, line: number, character: number) =>
    spell(language.definition(path, { line, character })).join();
  expect(definition(scenario, 2, 14)).toBe("deployment.yaml:18:2-12");
  expect(definition(manifest, 17, 9)).toBe("deployment.yaml:12:2-9");
  expect(definition(manifest, 16, 14)).toBe("services/probe/service.yaml:0:0-0");

  const renamed = (to: string) => language.rename(scenario, { line: 1, character: 11 }, to).edit;
  expect(renamed("barn").changes?.[scenario]?.[0]?.newText).toBe(steps.replaceAll("shed", "barn"));
  expect(() => renamed("hub")).toThrow(RenameRefused);

  const outline = (path: string) =>
    language
      .outline(path)
      .at(-1)
      ?.children?.map(({ name, detail }) => `${name} ${detail}`);
  expect(outline(manifest)).toEqual(["probe probe", "thermostat thermostat"]);
  expect(outline(scenario)).toEqual(["call shed.led.toggle", "crash thermostat", "restart shed"]);
});

test("a board's gateway is a use of that node", () => {
  const text = greenhouse.replace("networks: [usb] }", "networks: [usb], updates: { via: hub } }");
  const position = { line: 7, character: text.split("\n")[7].indexOf("hub") };
  const found = new LanguageService(filesOf(text)).definition(manifest, position);
  expect(found).toMatchObject([{ uri: manifest, range: { start: { line: 8, character: 2 } } }]);
});

test("calls are offered to a sleeper's registry, and to an import with no namespace", () => {
  const sleepy = greenhouse.replace("[usb] }", "[usb], sleep: { every: 1s, awake: 1s } }");
  const files = filesOf(`${sleepy}imports: { far: { implements: outside } }`, {
    "interfaces/outside.lidl": "service outside { ping(); }",
    [scenario]: "steps:\n  - call: ",
  });
  const items = new LanguageService(files).completion(scenario, { line: 1, character: 10 });
  expect(items.map(({ label }) => label)).toEqual(
    expect.arrayContaining(["hub.registry.list", "far.ping"]),
  );
});
