import { describe, expect, test } from "vitest";
import { LimitError, tokenLimits, type WrittenLimits } from "../../src/index.ts";
import { expectError, load, marked, planOf, problemsOf, replaced } from "../support/project.ts";

const others = {
  "interfaces/lamp.lidl": `namespace home;
enum tone { warm, cold }
service lamp { set(level: u8, tone: tone) -> u8; read() -> u8; label() -> string_view; }`,
  "services/lamp/service.yaml": "implements: home::lamp\n",
  "services/lamp/lamp.cpp": "",
  "services/dimmer/service.yaml": "implements: home::lamp\nneeds: { lamp: home::lamp }\n",
  "services/dimmer/dimmer.cpp": "",
};

const manifest = `format: 1
networks: { lan: { kind: udp } }
nodes:
  porch: { platform: linux, networks: [lan], facts: { battery: { from: lamp.read } } }
  hall: { platform: linux, networks: [lan] }
instances:
  lamp: { service: lamp, in: porch }
  dimmer:
    service: dimmer
    in: hall
    deps:
      lamp:
        to: lamp
        allow: [read, set]
        where: { set: "level <= 80 && battery > 20" }
`;

describe("a narrowed dependency", () => {
  test("is in the plan, with the facts that it names", () => {
    const { bindings, nodes } = planOf(manifest, others);
    expect(bindings[0]?.limits).toEqual({
      allow: ["set", "read"],
      where: [{ procedure: "set", expression: "level <= 80 && battery > 20" }],
    });
    expect(nodes[1]?.facts).toMatchObject([{ name: "battery", everyMicros: 10_000_000 }]);
  });

  const where = '{ set: "level <= 80 && battery > 20" }';
  const long = (name: string) => `${name}: "${Array(12).fill("battery > 1").join(" && ")}"`;
  test.each([
    ["unknown-procedure", "[read,", "[‸raed,", "did you mean 'read'?"],
    ["not-allowed", "{ set:", "{ ‸label:", "add it to 'allow'"],
    ["bad-constraint", "level <=", "‸levle <=", "did you mean `level`?"],
    ["bad-constraint", "&& battery", "‸and battery", "did you mean `&&`?"],
    ["bad-constraint", "level <= 80", "tone == ‸hot", "`home::tone` has no member `hot`"],
    ["bad-constraint", where, "battery > 1 && ‸level < 9", "write 'where: { set:"],
    ["bad-constraint", '"level <= 80', '‸"\\x20level <= true', "must be an integer or a float"],
    ["bad-fact", "lamp.read", "‸lamp.label", "returns a number or a bool"],
    ["distant-fact", "lamp.read", "‸dimmer.read", "a node measures its own facts"],
    [
      "limits-too-long",
      `lamp\n        allow: [read, set]\n        where: ${where}`,
      `‸lamp\n        where: { ${long("set")}, ${long("read")} }`,
      "a frame has room for 255",
    ],
  ])("%s: %j to %j", (code, from, to, words) => {
    const { text, start } = marked(replaced(manifest, from, to));
    expectError(load(text, others), { file: "deployment.yaml", start, code, words });
  });

  test("names the facts of the server's node, and not the client's", () => {
    const moved = manifest.replace("in: porch", "in: hall").replace("in: hall\n", "in: porch\n");
    const problems = problemsOf(load(moved.replace("lamp.read", "dimmer.read"), others));
    expect(problems).toEqual([expect.stringContaining("`battery` is neither an argument")]);
  });

  test("cannot name a fact that an argument would stand in for", () => {
    const clashing = replaced(manifest, "{ battery:", "{ level:");
    const { text, start } = marked(replaced(clashing, where, "‸level > 20"));
    const words = "give the fact another name";
    expectError(load(text, others), {
      file: "deployment.yaml",
      start,
      code: "bad-constraint",
      words,
    });
  });

  test("gets a warning within a group, where nothing checks it", () => {
    const together = manifest
      .replace(/in: \w+/g, "in: both")
      .replace("instances:", "groups: { both: { node: porch } }\ninstances:");
    expect(load(together, others).diagnostics).toMatchObject([
      { severity: "warning", code: "not-enforced" },
    ]);
  });
});

describe("a token's limits", () => {
  const target = { plan: planOf(manifest, others), instance: "lamp" };

  test("are read from what is typed", () => {
    const written = {
      allow: ["set", "read"],
      expires: "1h",
      where: ["battery > 20", "set: tone == warm"],
      range: ["set:level=10..80", "battery = .. 99.5"],
      node: "hall",
    };
    expect(tokenLimits(written, target, 1000.5)).toEqual({
      allow: ["set", "read"],
      expires: 4601,
      where: [
        { expression: "battery > 20" },
        { procedure: "set", expression: "tone == warm" },
        { procedure: "set", expression: "level >= 10 && level <= 80" },
        { expression: "battery <= 99.5" },
      ],
      node: "hall",
    });
  });

  function mistakeIn(...given: Parameters<typeof tokenLimits>): unknown {
    try {
      return tokenLimits(...given);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      return { part: error.part, text: `${error.message}; ${error.hint}` };
    }
  }

  test.each<[WrittenLimits, string]>([
    [{ allow: ["raed"] }, "did you mean 'read'?"],
    [{ expires: "1" }, "such as 90s"],
    [{ expires: "0" }, "such as 90s"],
    [{ expires: "99999d" }, "2106"],
    [{ where: ["level < 9"] }, "put `set:` before it"],
    [{ where: ["sett: level < 9"] }, "did you mean 'set'?"],
    [{ where: ["set: level < 9"], allow: ["read"] }, "not allowed at all"],
    [{ where: [""] }, "expected a name or a value"],
    [{ range: ["level=.."] }, "not a range"],
    [{ range: ["set:level=9..1"] }, "is empty"],
    [{ range: ["set:tone=1..9"] }, "only numbers have an order"],
    [{ node: "hal" }, "did you mean 'hall'?"],
    [{ address: "10.0.0.0/33" }, "neither an IP address nor a block"],
    [{ holder: "\u001b[2J" }, "visible characters"],
  ])("%j is refused, naming the part", (written, words) => {
    const [part] = Object.keys(written);
    expect(mistakeIn(written, target)).toEqual({ part, text: expect.stringContaining(words) });
  });

  test("without a plan, only names go unchecked", () => {
    expect(tokenLimits({ where: ["any < 9"] }).where).toEqual([{ expression: "any < 9" }]);
    expect(mistakeIn({ where: ["any < true"] })).toMatchObject({ part: "where" });
  });
});
