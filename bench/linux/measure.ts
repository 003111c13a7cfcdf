// Calls on a `linux` node, beside a Unix socket, gRPC and iceoryx.

import { median, ratios } from "../harness/rounds.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { type Entry, entry, fastest, latenciesOf, placed, takeTurns } from "./contest.ts";
import { type BenchNode, withNode } from "./node.ts";
import { openPeer, type Peer, withRoudi } from "./peers.ts";
import { type Load, placements } from "./run.ts";

const ROUNDS = 7;

const small: Load = { bytes: 32, inFlight: 1, whole: false, workTicks: 0, micros: 80_000 };
const large: Load = { ...small, bytes: 200_000 };
const rewritten: Load = { ...large, whole: true };

type Peers = Record<"socket" | "spinning" | "grpc" | "iceoryx", Peer>;

function entriesOf(node: BenchNode, { socket, spinning, grpc, iceoryx }: Peers) {
  const spread = placements().slice(1);
  return {
    direct: [entry("Direct call", () => node.run("direct", small))],
    ipc: placed("IPC", (at) => node.run("ipc", small, at)),
    floor: spread.map((at) =>
      entry(`Bare shared memory, ${at.name}`, () => spinning("plain", small, at)),
    ),
    unpinned: [entry("IPC, on the cores that Linux picks", () => node.run("ipc", small))],
    iceoryx: placed("iceoryx", (at) => iceoryx("polling", small, at)),
    socket: [
      ...placed("Stream socket", (at) => socket("stream", small, at)),
      ...placed("Datagram socket", (at) => socket("datagram", small, at)),
    ],
    pollingSocket: spread.map((at) =>
      entry(`Datagram socket, polled, ${at.name}`, () => socket("polling", small, at)),
    ),
    grpc: placed("gRPC call", (at) => grpc("unary", small, at)),
    grpcStream: placed("gRPC message on an open stream", (at) => grpc("stream", small, at)),

    largeIpc: placed("200 KB: IPC, `ae::buffer`", (at) => node.run("ipc", large, at)),
    largePlain: placed("200 KB: IPC, `std::vector`", (at) => node.run("plain", large, at)),
    largeSocket: placed("200 KB: socket", (at) => socket("stream", large, at)),
    rewrittenIpc: placed("200 KB, all rewritten and read: IPC", (at) =>
      node.run("ipc", rewritten, at),
    ),
    rewrittenSocket: placed("200 KB, all rewritten and read: socket", (at) =>
      socket("stream", rewritten, at),
    ),
  };
}

/** Calls a second, ours over theirs, each under its best setting. */
const gain = (label: string, ours: Entry[], theirs: Entry[]): Figure => ({
  label,
  values: ratios(latenciesOf(fastest(theirs)), latenciesOf(fastest(ours))),
});

const goal = (key: string, atLeast: number, figure: Figure): Figure => ({
  key,
  target: { atLeast },
  ...figure,
});

const latency = (each: Entry): Figure => ({
  label: each.label,
  unit: "µs",
  values: latenciesOf(each),
});

function latencyAndUse(each: Entry): Figure {
  const use = median(each.runs.map(({ busyMicros, micros }) => (100 * busyMicros) / micros));
  return { ...latency(each), label: `${each.label} (processor use ${Math.round(use)}%)` };
}

function figuresOf(all: ReturnType<typeof entriesOf>): Figure[] {
  const { direct, ipc, unpinned, iceoryx, socket, pollingSocket, grpc, grpcStream } = all;
  const { largeIpc, largePlain, largeSocket, rewrittenIpc, rewrittenSocket } = all;
  return [
    goal("direct-vs-socket", 300, gain("Direct calls over a Unix socket", direct, socket)),
    goal("ipc-vs-socket", 10, gain("IPC over a Unix socket", ipc, socket)),
    goal("ipc-vs-grpc", 100, gain("IPC over gRPC", ipc, grpc)),
    goal("ipc-vs-iceoryx", 1, gain("IPC over iceoryx", ipc, iceoryx)),
    goal("ipc-200k-vs-socket", 5, gain("IPC of 200 KB over a Unix socket", largeIpc, largeSocket)),
    gain("The same from a `std::vector`", largePlain, largeSocket),
    gain("The same with every byte rewritten and read", rewrittenIpc, rewrittenSocket),
    ...(pollingSocket.length > 0
      ? [
          gain("Direct calls over a socket that polls on two cores", direct, pollingSocket),
          gain("IPC over that socket", ipc, pollingSocket),
        ]
      : []),
    ...[...direct, ...all.floor].map(latency),
    ...[ipc, unpinned, iceoryx, socket, pollingSocket, largeIpc, largePlain, rewrittenIpc]
      .flat()
      .map(latencyAndUse),
    ...[grpc, grpcStream, largeSocket, rewrittenSocket].map(fastest).map(latencyAndUse),
  ];
}

export const measure: Suite = async (scratch) => {
  const peers = {
    socket: await openPeer("socket", scratch),
    spinning: await openPeer("spinning", scratch),
    grpc: await openPeer("grpc", scratch),
    iceoryx: await openPeer("iceoryx", scratch),
  };
  return withNode(scratch, async (node) => {
    const entries = entriesOf(node, peers);
    await withRoudi(scratch, () => takeTurns(ROUNDS, Object.values(entries).flat()));
    return { figures: figuresOf(entries) };
  });
};
