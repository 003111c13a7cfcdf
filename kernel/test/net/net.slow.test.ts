import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { everyHost, hostNumber, idOf } from "@ambience/manifest-model";
import { compileNative } from "@ambience/toolchain";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { planBetween } from "../../../packages/live-cluster/test/support/plans.ts";
import { allPassed, printedBy } from "../support/doctest.ts";
import { imagesOf, ownerKey } from "../support/projects.ts";
import { ensureTools, openNamespace } from "./namespace.ts";

const kernel = fileURLToPath(new URL("../..", import.meta.url));
let folder: string;

async function compile(name: string, preamble: string, paths: string[]): Promise<void> {
  const stack = (await readdir(join(kernel, "net"))).filter((file) => file.endsWith(".cpp"));
  const units = [...stack.map((file) => `net/${file}`), ...paths.map((at) => `test/net/${at}`)];
  const source = join(folder, `${name}.cpp`);
  await writeFile(source, preamble + units.map((path) => `#include "${path}"\n`).join(""));
  await compileNative({ sources: [source], includes: [kernel], output: join(folder, name) });
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "ambience-net-"));
  const main = "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n";
  await Promise.all([
    compile("tests", main, ["dhcp_test.cpp", "link_test.cpp"]),
    compile("board", "", ["tap_board.cpp"]),
    ensureTools(),
  ]);
});
afterAll(() => rm(folder, { recursive: true, force: true }));

test("the stack's own tests pass under ASan and UBSan", async ({ signal }) => {
  expect(await printedBy(join(folder, "tests"), [], { signal })).toMatch(allPassed);
});

/** The stack on one end of a wire, and Linux on the other as 10.0.0.1. */
async function wireUp(node: string, host: string) {
  const lan = await openNamespace();
  await lan.shell(`ip link set lo up; ip tuntap add wire mode tap
    ip address add 10.0.0.1/24 dev wire; ip link set wire up`);
  const startBoard = () => {
    const settings = [idOf(node), idOf("lan"), hostNumber(host), 7421];
    return lan.start(join(folder, "board"), ...settings.map(String));
  };
  async function startDhcp(address: string) {
    const server = lan.start(
      ...["dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--port=0", "--interface=wire"],
      ...["--leasefile-ro", "--no-ping", "--dhcp-authoritative", "--dhcp-option=3,10.0.0.1"],
      `--dhcp-range=${address},${address},1h`,
    );
    await server.says(/IP range/);
    return server;
  }
  const ping = (options: string) => lan.shell(`ping -c 1 -w 30 ${options}`);
  return { ...lan, startBoard, startDhcp, ping };
}

test("dnsmasq leases to it, Linux pings it, and a hub finds it wherever it moves", async () => {
  const lan = await wireUp("shed", everyHost);
  const dhcp = await lan.startDhcp("10.0.0.50");
  const board = lan.startBoard();
  await board.says(/address 0a000032 mask ffffff00 router 0a000001/);
  // ping checks the checksum and the data. With -R, the request has IP options.
  for (const options of ["-s 0", "-s 57", "-s 1472", "-R"]) {
    expect(await lan.ping(`${options} 10.0.0.50`)).not.toMatch(/wrong data|BAD CHECKSUM|truncated/);
  }
  expect(await lan.shell("ip neighbour show 10.0.0.50")).toContain("02:00:00:00:00:42");
  // Linux now answers no ARP for its other address, so only the router leads there.
  await lan.shell(`ip address add 10.9.9.9/32 dev lo; cd /proc/sys/net/ipv4/conf/wire
    echo 1 > arp_ignore; echo 2 > arp_announce`);
  await lan.ping("-I 10.9.9.9 10.0.0.50");

  const script = fileURLToPath(new URL("hub.ts", import.meta.url));
  const hub = lan.start(process.execPath, "--import", "tsx", script, "10.0.0.1");
  for (const size of [40, 41, 1472]) {
    hub.tell(`${size}\n`);
    await hub.says(new RegExp(`shed echoed ${size}`));
  }

  await dhcp.says(/DHCPACK/);
  board.tell("1801\n");
  expect(await dhcp.says(/DHCPACK\(wire\) 10.0.0.50/)).not.toContain("DHCPDISCOVER");

  await dhcp.stop();
  const other = await lan.startDhcp("10.0.0.60");
  board.tell("3200\n");
  await other.says(/DHCPNAK/);
  await board.says(/address 0a00003c/);
  hub.tell("100\n");
  await hub.says(/shed echoed 100/);
});

test("a linux node finds a board by broadcast, and one with a static address needs no server", async () => {
  const { plan, files } = planBetween(`
networks:
  lan: { kind: udp }
nodes:
  near: { platform: linux, networks: [lan] }
  far: { platform: linux, networks: [lan] }`);
  const near = (await imagesOf(files, { sim: false })).find(({ node }) => node === "near");
  const lan = await wireUp("far", "10.0.0.7");
  const board = lan.startBoard();
  await lan.ping("10.0.0.7");

  const hub = lan.start(near?.file ?? "", "--udp", `lan=10.0.0.1:9000,far@${everyHost}:7421`);
  const send = (_node: string, message: Uint8Array) =>
    hub.tell(SerialLine.encode("owner", message));
  const owner = new LiveOwner({ plan, images: new Map(), ownerKey, send });
  onTestFinished(() => owner.close());
  const line = new SerialLine((_channel, packet) => owner.receive("near", packet));
  hub.onBytes((bytes) => line.receive(bytes));
  const request = { instance: "thermostat", procedure: "average", with: { samples: 1 } };
  owner.call({ ...request, withinMicros: 60e6 }).catch(() => {});
  await board.says(new RegExp(`frame from ${idOf("near")}`));
});
