// One manifest, in the many ways in which people write YAML.

import fc from "fast-check";

type Tree = string | Tree[] | { [key: string]: Tree };

const manifest = {
  format: "1",
  networks: { usb: { kind: "serial" }, web: { kind: "websocket", latency: "2ms" } },
  nodes: {
    shed: { platform: "microbit-v2", networks: ["usb"] },
    hub: { networks: ["usb", "web"], platform: "nodejs" },
    box: { platform: "nodejs", networks: ["usb", "web"] },
    tab: { platform: "browser", networks: { web: { role: "calls" }, usb: {} } },
    idle: { platform: "linux", networks: [] },
  },
  groups: { drivers: { node: "shed", kernel: "true" }, apps: { node: "hub" } },
  instances: {
    one: { service: "probe", in: "drivers" },
    two: { service: "probe", in: "drivers" },
    three: { service: "probe", in: "hub", deps: { sensor: "one", spare: "two" } },
    four: {
      in: "tab",
      deps: { sensor: "one" },
      config: { target: "22", beds: ["a", { b: "c", d: "e" }] },
      service: "thermostat",
    },
  },
  exports: { four: { via: "hub" } },
};

/** `choose(n)` gives a number below n. Zero is always the plainest way. */
function write(choose: (count: number) => number, anchors: boolean): string {
  const step = " ".repeat([2, 4, 1][choose(3)] ?? 2);
  const anchored = new Map<string, string>();
  let serial = 0;
  const comment = () => (choose(4) === 3 ? ` # c${serial++}, [a: b]` : "");
  const above = (indent: string) => ["", "", "", "\n", `${indent}# c${serial++}\n`][choose(5)];
  const scalar = (text: string) =>
    /^(\d+|true)$/.test(text)
      ? text
      : ([text, text, text, `'${text}'`, `"${text}"`][choose(5)] ?? "");

  /** What follows a key's colon or an item's dash. */
  function value(tree: Tree, indent: string, inFlow: boolean, isItem = false): string {
    const id = JSON.stringify(tree);
    const end = () => (inFlow ? "" : comment());
    if (anchored.has(id) && choose(3) > 0) return ` *${anchored.get(id)}${end()}`;
    const name = anchors && choose(2) === 1 ? `a${serial++}` : undefined;
    const text = content(tree, indent, inFlow, isItem, end);
    if (name) anchored.set(id, name);
    return name ? ` &${name}${text}` : text;
  }

  function content(
    tree: Tree,
    indent: string,
    inFlow: boolean,
    isItem: boolean,
    end: () => string,
  ): string {
    if (typeof tree === "string") return ` ${scalar(tree)}${end()}`;
    const isList = Array.isArray(tree);
    const base = anchored.get(JSON.stringify(manifest.instances.one));
    const merges = !isList && base && tree.service === "probe";
    const entries = Object.entries(tree).filter(([key]) => !(merges && key === "service"));
    const style = entries.length === 0 ? 0 : choose(inFlow ? 3 : 6);
    const isBlock = style >= 3;
    const inner = style === 5 && isList && !isItem ? indent : indent + step;
    const members = entries.map(([key, member]) => {
      const lead = isList ? (isBlock ? "-" : "") : `${scalar(key)}:`;
      return (lead + value(member, inner, !isBlock, isList)).trimStart();
    });
    if (merges) members.unshift(`<<: *${base}`);
    if (isBlock) return end() + members.map((text) => `\n${above(inner)}${inner}${text}`).join("");
    const [open, close] = isList ? "[]" : "{}";
    if (style === 0) return ` ${open}${members.join(", ")}${close}${end()}`;
    if (style === 1) {
      return ` ${open} ${members.join(" , ")}${choose(2) ? "," : ""} ${close}${end()}`;
    }
    const comma = (index: number) => (index < members.length - 1 || choose(2) ? "," : "");
    const lines = members.map(
      (text, i) => `\n${above(inner)}${inner}${text}${comma(i)}${comment()}`,
    );
    return ` ${open}${lines.join("")}\n${inner}${close}${end()}`;
  }

  const sections = Object.entries(manifest).map(
    ([key, tree]) => `${above("")}${key}:${value(tree, "", false)}`,
  );
  const text =
    ["", "---\n", "\uFEFF"][choose(3)] + sections.join("\n") + ["\n", "", "\n# end"][choose(3)];
  return text.replaceAll("\n", ["\n", "\r\n"][choose(2)] ?? "");
}

export function manifestTexts({ anchors }: { anchors: boolean }): fc.Arbitrary<string> {
  return fc.noBias(fc.array(fc.nat(59), { minLength: 500, maxLength: 500 })).map((choices) => {
    let next = 0;
    return write((count) => (choices[next++] ?? 0) % count, anchors);
  });
}
