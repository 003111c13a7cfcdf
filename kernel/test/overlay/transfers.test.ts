import type { SentFrame } from "@ambience/wasm-node";
import { Simulation } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { kindOf } from "../support/eavesdropper.ts";
import { edit } from "../support/edit.ts";
import { planOf, wasmImagesOf } from "../support/projects.ts";
import { seconds, trial } from "../support/trial.ts";

/** `front` on n0 reaches `worker` at the end of a chain of networks. */
function chain(...networks: string[]) {
  const names = networks.map((_, index) => `l${index}`);
  const nodes = [...names, ""].map((_, index) => {
    const links = names.slice(Math.max(index - 1, 0), index + 1);
    return `  n${index}: { platform: nodejs, networks: [${links}] }\n`;
  });
  return trial(`format: 1
networks:
${networks.map((settings, index) => `  l${index}: { ${settings} }\n`).join("")}nodes:
${nodes.join("")}instances:
  front: { service: front, in: n0, deps: { worker: worker } }
  worker: { service: worker, in: n${networks.length} }
`);
}

async function watch(files, images?) {
  const frames: SentFrame[] = [];
  const simulation = await Simulation.start({
    plan: planOf(files),
    images: images ?? (await wasmImagesOf(files)),
    onFrame: (frame) => frames.push(frame),
  });
  const call = (procedure: string, values = {}) =>
    simulation.call({ instance: "front", procedure, with: values, withinMicros: seconds(900) });
  return { simulation, frames, call };
}

const isRequest = (frame: SentFrame) => kindOf(frame) === "request";
const isReply = (frame: SentFrame) => kindOf(frame) === "reply";

test("200 KB crosses three lossy links of mixed MTUs, and little arrives twice", async () => {
  const kinds = ["udp", "serial", "xbee"].map((kind) => `kind: ${kind}, loss: 0.1`);
  const { call, frames } = await watch(chain(...kinds));
  expect(await call("round_trip", { size: 200_000 })).toMatchObject({ value: true });

  const fragments = 200_000 / (95 - 40 - 16);
  const arrived = (node: string) => frames.filter(({ to, lost }) => to === node && !lost);
  for (const { length } of [arrived("n3").filter(isRequest), arrived("n0").filter(isReply)]) {
    expect(length / fragments).toBeGreaterThanOrEqual(1);
    expect(length / fragments).toBeLessThan(1.1);
  }
  expect(Math.max(...frames.map(({ bytes }) => bytes.length))).toBe(95);
});

test("retransmission adapts to a link far slower than the manifest says", async () => {
  const images = await wasmImagesOf(chain("kind: udp"));
  const { call, frames } = await watch(chain("kind: udp, latency: 700ms"), images);
  for (let round = 0; round < 5; round++) await call("count");
  frames.length = 0;
  for (let round = 0; round < 10; round++) await call("count");
  expect(frames.filter(isRequest)).toHaveLength(10);
});

test("calls in flight together share their round trips", async () => {
  const { call } = await watch(chain("kind: udp, latency: 100ms"));
  await call("count");
  const { value, micros } = await call("burst", { calls: 1000 });
  expect(value).toBe(1000);
  expect(micros).toBeLessThan(10 * 200_000);
});

test("a call begun just after a distant server is back succeeds", async () => {
  const { call, simulation } = await watch(chain("kind: udp, latency: 400ms, duplicate: 0.5"));
  await call("count");
  await simulation.restart("n1");
  expect(await call("count")).toMatchObject({ value: 1 });
});

test("a message over its server's limit is refused after one burst", async () => {
  const files = edit(
    chain("kind: serial"),
    "n1: { platform: nodejs",
    "n1: { platform: microbit-v2",
  );
  const { call, frames } = await watch(files);
  await call("count");
  frames.length = 0;
  expect(await call("round_trip", { size: 1_000_000 })).toMatchObject({ error: "too_large" });
  const isFull = ({ bytes }: SentFrame) => bytes.length === 256;
  expect(frames.filter(isRequest).filter(isFull)).toHaveLength(16);
});

test("a server whose interface has gained a procedure still serves an older client", async () => {
  const files = chain("kind: udp");
  const newer = new Map(files);
  edit(newer, "    ticks() -> u32;", "$&\n    added() -> u8;", "interfaces/trial.lidl");
  edit(
    newer,
    " private:",
    "  std::uint8_t added() { return 1; }\n$&",
    "services/worker/worker.cpp",
  );
  edit(newer, /^ {2}front:.*\n/m, "");
  const images = (await wasmImagesOf(files)).set("n1", (await wasmImagesOf(newer)).get("n1"));
  const { call } = await watch(files, images);
  expect(await call("shout", { text: "hi" })).toMatchObject({ value: "hi!" });
});
