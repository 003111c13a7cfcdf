import { type Diagnostic, formatDiagnostic } from "@ambience/lidl-lang";
import { idOf, named } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { planBetween } from "../../live-cluster/test/support/plans.ts";
import type { BuildFailure } from "../src/build-failure.ts";
import { boardLinksOf, checkBoardLinks } from "../src/images/board/links.ts";
import type { NodeBuild } from "../src/images/node-parts.ts";

const member = (name: string, platform: string, link = "{}") =>
  `\n  ${name}: { platform: ${platform}, networks: { lan: ${link} } }`;
const board = (name: string, link?: string) => member(name, "stm32f746-nucleo", link);

/** The words after the pins in the table of the board `near`, or what its build says. */
function settingsOf(nodes: string, networks = "{ lan: { kind: udp } }"): number[] | string {
  const { plan } = planBetween(`\nnetworks: ${networks}\nnodes:${nodes}`);
  const said: Diagnostic[] = [];
  const warn = (warnings: Diagnostic[]) => said.push(...warnings);
  const build = { plan, node: named(plan.nodes, "near"), warn } as unknown as NodeBuild;
  try {
    checkBoardLinks(build);
    const [row] = boardLinksOf(build).rows;
    if (row && said.length === 0) return row.settings.slice(9);
  } catch (failure) {
    said.push(...(failure as BuildFailure).diagnostics);
  }
  return said.map(formatDiagnostic).join("\n");
}

test("a board's table has the boards that it calls, and the hosts with a whole LAN address", () => {
  const hosts = [
    member("assigned", "nodejs"),
    member("local", "nodejs", "{ address: 9000 }"),
    member("portless", "linux", "{ address: 10.0.0.3 }"),
    member("whole", "linux", '{ address: "10.0.0.2:9000" }'),
  ];
  const boards = board("near", "{ address: 10.0.0.9 }") + board("far") + board("uncalled");
  expect(settingsOf(boards + hosts.join(""))).toEqual([
    ...[idOf("lan"), 0x0a00_0009, 7421],
    ...[idOf("far"), 0xffff_ffff, 7421],
    ...[idOf("whole"), 0x0a00_0002, 9000],
  ]);
});

test.each([
  ["shed.local", "is not one IPv4 host and port"],
  ["224.0.0.1", "is not one IPv4 host and port"],
  ["10.0.0.256", "is not one IPv4 host and port"],
  ["68", "has DHCP's port"],
  ["10.0.0.2:1", "has the same host as that of 'far'"],
])("refuses the address %s, at its node", (address, reason) => {
  const nodes =
    board("near", `{ address: "${address}" }`) + member("far", "linux", "{ address: 10.0.0.2 }");
  expect(settingsOf(nodes)).toMatch(
    new RegExp(`^deployment.yaml:4:3: error: .*${reason}\n  hint: `),
  );
});

test("refuses what one Ethernet port cannot do", () => {
  const pair = board("near") + board("far");
  expect(settingsOf(pair, "{ lan: { kind: udp, mtu: 1473 } }")).toMatch(/error: .*\n.*1472 bytes/);
  const crowd = Array.from({ length: 32 }, (_, index) => board(`n${index}`)).join("");
  expect(settingsOf(pair + crowd)).toContain("has 33 neighbours");
  const twice = `\n  near: { platform: stm32f746-disco, networks: [lan, wan] }${board("far")}`;
  expect(settingsOf(twice, "{ lan: { kind: udp }, wan: { kind: udp } }")).toMatch(
    /warning: 'near' cannot use the udp network 'wan'.*\n.*one Ethernet port/,
  );
});
