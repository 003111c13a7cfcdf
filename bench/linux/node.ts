// The project beside this file, running as a `linux` node.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Keyring } from "@ambience/caplets";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { buildProject, readProject } from "../harness/project.ts";
import { allowedCores, type Load, type Placement, type Run } from "./run.ts";

/** A `direct` client is in its server's group. A `plain` one does not use `ae::buffer`. */
type Style = "direct" | "ipc" | "plain";

export interface BenchNode {
  /** With no placement, Linux chooses the cores. */
  run(style: Style, load: Load, placement?: Placement): Promise<Run>;
  /** Of the processor's time-stamp counter. */
  ticksPerMicro(): Promise<number>;
}

type Tally = Record<"calls" | "wrong" | "micros" | "ticks", bigint>;

const procFile = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");

const busyMicrosOf = (pids: number[]) =>
  pids.reduce((total, pid) => total + Number.parseInt(procFile(pid, "schedstat"), 10) / 1000, 0);

function pin(pid: number, cores: number[]): void {
  execFileSync("taskset", ["--pid", "--cpu-list", cores.join(), String(pid)]);
}

function driverOf(owner: LiveOwner, kernel: number): BenchNode {
  async function drive(style: Style, { inFlight, workTicks, ...load }: Load) {
    const wanted = { ...load, in_flight: inFlight, work_ticks: workTicks };
    const outcome = await owner.call({
      instance: style === "direct" ? "insider" : "outsider",
      procedure: "drive",
      with: { wanted, plain: style === "plain" },
      withinMicros: 60_000_000,
    });
    if (!outcome.ok) throw new Error(`Ambience's client ended in ${outcome.error}.`);
    const { calls, wrong, micros, ticks } = outcome.value as Tally;
    if (wrong !== 0n) throw new Error(`Ambience gave ${wrong} wrong answers.`);
    return { calls: Number(calls), micros: Number(micros), ticks: Number(ticks) };
  }

  return {
    async run(style, load, placement) {
      // There are two, and it does not matter which of them gets which core.
      const groups = procFile(kernel, `task/${kernel}/children`).trim().split(" ").map(Number);
      for (const [index, pid] of groups.entries()) {
        const core = index === 0 ? placement?.clientCore : placement?.serverCore;
        pin(pid, core === undefined ? allowedCores() : [core]);
      }
      await drive(style, { ...load, micros: Math.round(load.micros / 8) });
      const busyBefore = busyMicrosOf([kernel, ...groups]);
      const { calls, micros } = await drive(style, load);
      return { calls, micros, busyMicros: busyMicrosOf([kernel, ...groups]) - busyBefore };
    },
    async ticksPerMicro() {
      const load = { bytes: 32, inFlight: 1, whole: false, workTicks: 0, micros: 200_000 };
      const { ticks, micros } = await drive("direct", load);
      return ticks / micros;
    },
  };
}

export async function withNode<T>(scratch: string, use: (node: BenchNode) => Promise<T>) {
  const projectKey = crypto.getRandomValues(new Uint8Array(32));
  const keyring = new Keyring(projectKey);
  const files = await readProject("bench/linux/project");
  const options = { projectKey, sim: false, outputDirectory: scratch };
  const { plan, images, built } = await buildProject(files, options);
  const [image] = built;
  if (!image) throw new Error("The project has no node.");

  const child = spawn(image.file, { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  const ended = once(child, "close");
  const owner = new LiveOwner({
    plan,
    images,
    ownerKey: (name) => keyring.ownerKey(name),
    send: (_node, message) => child.stdin.write(SerialLine.encode("owner", message)),
    onEvent: (event) => {
      if (event.type === "crashed") console.error(`${event.group} crashed: ${event.reason}`);
    },
  });
  const line = new SerialLine((_channel, message) => owner.receive(image.node, message));
  child.stdout.on("data", (bytes) => line.receive(bytes));
  try {
    await owner.status(image.node);
    return await use(driverOf(owner, child.pid as number));
  } finally {
    owner.close();
    child.kill();
    await ended;
  }
}
