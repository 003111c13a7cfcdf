import { createSocket } from "node:dgram";
import { EventEmitter, once } from "node:events";
import { Duplex, PassThrough } from "node:stream";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { type Address, everyHost, loopback } from "@ambience/manifest-model";
import { expect, onTestFinished, test } from "vitest";
import { openCable } from "../../src/ethernet/cable.ts";
import { Gateway } from "../../src/ethernet/gateway.ts";
import {
  datagramFrame,
  everyCard,
  readDatagram,
  readFrame,
  writeFrame,
} from "../../src/ethernet/packets.ts";
import { checkLive, HostedNodes } from "../../src/index.ts";
import { planBetween } from "../support/plans.ts";

const browser = { plugged: ["far"], lines: [], onLine() {} };
const planWith = (near: string, far = "{}") =>
  planBetween(`
networks:
  lan: { kind: udp }
nodes:
  near: { platform: ${near} }
  far: { platform: stm32f746-disco, networks: { lan: ${far} } }`).plan;
const hubOnLan = "nodejs, networks: { lan: { address: 192.168.1.2 } }";

test("refuses partners that a plugged-in board cannot reach", () => {
  const problemsWith = (near: string) =>
    checkLive(planWith(near), browser).map(formatDiagnostic).join("\n");
  expect(problemsWith("nodejs, networks: [lan]")).toMatch(
    /^deployment\.yaml:5:3: error: 'near' listens on loopback and 'far' is plugged in.*\n {2}hint: /,
  );
  expect(problemsWith("stm32f746-nucleo, networks: [lan]")).toContain("'near' is emulated");
  expect(problemsWith(hubOnLan)).toBe("");
});

test.each([
  ["{}", { host: everyHost, port: 7421 }],
  ["{ address: 9000 }", { host: everyHost, port: 9000 }],
  ["{ address: 192.168.1.50 }", { host: "192.168.1.50", port: 7421 }],
])("a host greets a plugged-in board with the link %s on the LAN", (link, address) => {
  const plan = planWith(hubOnLan, link);
  const nodes = new HostedNodes({ plan, images: new Map(), browser, onOwner() {} });
  expect(nodes.peersOf("near")).toEqual([{ network: "lan", node: "far", address, isBoard: true }]);
});

async function openSocket() {
  const socket = createSocket("udp4");
  onTestFinished(() => void socket.close());
  await once(socket.bind(0, loopback), "listening");
  const heard: string[] = [];
  socket.on("message", (message) => heard.push(String(message)));
  return { socket, heard, address: { host: loopback, port: socket.address().port } };
}

test("the gateway passes datagrams only to and from the cluster's own sockets", async () => {
  const own = { host: "192.168.1.50", port: 7421 };
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const gateway = new Gateway([own.host], life.signal);
  const { port } = await gateway.add("shed", own, { host: loopback, port: 0 });
  const [hub, stranger] = [await openSocket(), await openSocket()];
  gateway.addHost(hub.address);

  const [up, down, board] = [new PassThrough(), new PassThrough(), new EventEmitter()];
  gateway.plugIn("shed", Duplex.from({ readable: up, writable: down }));
  const send = openCable(Duplex.from({ readable: down, writable: up }), (bytes) => {
    const frame = readFrame(bytes);
    board.emit("datagram", frame && readDatagram(frame));
  });
  const frameTo = (to: Address, text: string) =>
    writeFrame(
      datagramFrame(Buffer.alloc(6, 2), everyCard, { from: own, to, payload: Buffer.from(text) }),
    );
  const hubOnWire = { host: "198.18.0.2", port: hub.address.port };

  send(frameTo(stranger.address, "direct"));
  send(frameTo({ ...hubOnWire, port: stranger.address.port }, "by the hub's host"));
  const sound = frameTo(hubOnWire, "sound");
  for (let size = 0; size < sound.length; size++) send(sound.subarray(0, size));
  send(sound);
  await once(hub.socket, "message");

  await new Promise((sent) => stranger.socket.send("unasked", port, loopback, sent));
  hub.socket.send("answer", port, loopback);
  const [first] = await once(board, "datagram");
  expect(first).toEqual({ from: hubOnWire, to: own, payload: Buffer.from("answer") });
  expect([hub.heard, stranger.heard]).toEqual([["sound"], []]);
});
