import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectError, load, marked, planOf } from "../support/project.ts";

const withInstances = (lines: string[]) => `format: 1
networks: { air: { kind: xbee } }
nodes:
  bit: { platform: microbit-v2, networks: [air] }
  hub: { platform: nodejs, networks: [air] }
instances:
  ${lines.join("\n  ")}\n`;
const store = (name: string, storage: string, node = "bit") =>
  `${name}: { service: key_value, in: ${node}, deps: { storage: ${storage} } }`;
const partition = (name: string, first: number, blocks: number, storage = "local.storage") =>
  `${name}: { service: partition, in: bit, deps: { storage: ${storage} }, config: { first_block: ${first}, blocks: ${blocks} } }`;

const halves = [partition("low", 0, 8), partition("high", 8, 8)];

test.each([
  ["two nodes' storage", [store("a", "local.storage"), store("b", "local.storage", "hub")]],
  ["partitions that only touch", [...halves, store("a", "low"), store("b", "high")]],
  [
    "a partition of a partition",
    [...halves, partition("inner", 0, 8, "high"), store("a", "low"), store("b", "inner")],
  ],
])("stores may have %s", (_, lines) => {
  expect(planOf(withInstances(lines)).instances.map(({ name }) => name)).toContain("b");
});

test.each([
  [
    "shared-blocks",
    "'b' and 'a' would write over each other on 'bit.storage'",
    [store("a", "local.storage"), store("‸b", "bit.storage", "hub")],
  ],
  [
    "shared-blocks",
    "on 'bit.storage'",
    [...halves, partition("across", 7, 2), store("a", "high"), store("‸b", "across")],
  ],
  [
    "shared-blocks",
    "on 'bit.storage'",
    [...halves, partition("inner", 6, 2, "high"), store("a", "inner"), store("‸b", "high")],
  ],
  ["too-few-blocks", "'bit.storage' has only 16", [partition("‸p", 13, 4), store("a", "p")]],
  ["too-few-blocks", "'low' has only 8", [...halves, partition("‸p", 0, 9, "low")]],
  ["too-few-blocks", "needs 2 blocks", [partition("p", 0, 1), store("‸a", "p")]],
  ["no-storage", "in a circle", [partition("‸p", 0, 4, "p")]],
])("%s: %s", (code, words, lines) => {
  const { text, start } = marked(withInstances(lines));
  expectError(load(text), { file: "deployment.yaml", start, code, words });
});

test("a project's own key_value is not held to the library's rules", () => {
  const own = {
    "services/key_value/service.yaml":
      "implements: ambience::key_value\nneeds: { storage: ambience::storage }\n",
    "services/key_value/key_value.cpp": "",
  };
  const twins = withInstances([store("a", "local.storage"), store("b", "local.storage")]);
  expect(planOf(twins, own).bindings).toHaveLength(2);
});

test("the manual's example is sound", () => {
  const page = readFileSync(
    new URL("../../../../docs/reference/library.md", import.meta.url),
    "utf8",
  );
  const [, manifest] = /```yaml\n(format.*?)```/s.exec(page);
  expect(planOf(manifest).bindings).toHaveLength(4);
});
