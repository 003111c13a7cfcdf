// The programs in peers/, each compiled once against Debian's libraries and kept in the cache.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cacheDirectory, shortHash } from "@ambience/toolchain";
import { ensureDebianPackages } from "../harness/debian.ts";
import type { Load, Placement, Run } from "./run.ts";

const execute = promisify(execFile);
const folder = fileURLToPath(new URL("peers", import.meta.url));
const sharedSources = ["peer.hpp", "worker.proto", "../project/services/server/work.hpp"];

/** Each script runs in the scratch folder, and has the folder of the sources in `$1`. */
const compile = "g++ -std=c++20 -O2 -DNDEBUG -o peer";
const recipes = {
  socket: { packages: ["g++"], script: `${compile} "$1/socket.cpp"` },
  spinning: { packages: ["g++"], script: `${compile} "$1/spinning.cpp"` },
  grpc: {
    packages: ["g++", "pkgconf", "libgrpc++-dev", "libprotobuf-dev", "protobuf-compiler-grpc"],
    script: `protoc -I "$1" --cpp_out=. --grpc_out=. worker.proto \\
        --plugin=protoc-gen-grpc="$(command -v grpc_cpp_plugin)"
      ${compile} -I . "$1/grpc.cpp" worker*.pb.cc $(pkgconf --libs grpc++ protobuf)`,
  },
  iceoryx: {
    packages: ["g++", "iceoryx", "libiceoryx-posh-dev"],
    script: `${compile} -isystem /usr/include/iceoryx/v* "$1/iceoryx.cpp" \\
      -liceoryx_posh -liceoryx_hoofs -liceoryx_platform`,
  },
};

type PeerName = keyof typeof recipes;

async function programOf(name: PeerName, scratch: string): Promise<string> {
  const { packages, script } = recipes[name];
  await ensureDebianPackages(...packages);
  const { stdout: versions } = await execute("dpkg-query", ["--show", ...packages]);
  const texts = [`${name}.cpp`, ...sharedSources].map((path) =>
    readFileSync(join(folder, path), "utf8"),
  );
  const id = shortHash([script, versions, ...texts]);
  const program = join(cacheDirectory(), "bench", `${name}-${id}`);
  if (existsSync(program)) return program;

  console.error(`Compiling the peer for ${name}`);
  await execute("sh", ["-ec", script, "sh", folder], { cwd: scratch });
  await mkdir(dirname(program), { recursive: true });
  // Another run must never find half of it.
  const partial = `${program}.${process.pid}`;
  await copyFile(join(scratch, "peer"), partial);
  await rename(partial, program);
  return program;
}

/** Each peer's source says what styles it has. */
export type Peer = (style: string, load: Load, placement: Placement) => Promise<Run>;

export async function openPeer(name: PeerName, scratch: string): Promise<Peer> {
  const program = await programOf(name, scratch);
  return async (style, load, { clientCore, serverCore }) => {
    const { bytes, inFlight, whole, workTicks, micros } = load;
    const numbers = [clientCore, serverCore, bytes, inFlight, Number(whole), workTicks, micros];
    const options = { cwd: scratch, timeout: 60_000 };
    const { stdout } = await execute(program, [style, ...numbers.map(String)], options);
    const { wrong, ...run } = JSON.parse(stdout) as Run & { wrong: number };
    if (wrong !== 0) throw new Error(`The peer for ${name} gave ${wrong} wrong answers.`);
    return run;
  };
}

/** For small requests only. With the default pools, it would not fit a container's /dev/shm. */
const roudiConfig = `[general]
version = 1

[[segment]]

[[segment.mempool]]
size = 128
count = 64
`;

/** iceoryx's daemon. A machine can have only one, so this fails if another is running. */
export async function withRoudi<T>(scratch: string, use: () => Promise<T>): Promise<T> {
  const config = join(scratch, "roudi.toml");
  await writeFile(config, roudiConfig);
  const options = ["--config-file", config, "--monitoring-mode", "off", "--log-level", "error"];
  const roudi = spawn("iox-roudi", options, { stdio: ["ignore", "pipe", "pipe"] });
  const ended = once(roudi, "close");
  const said: string[] = [];
  const ready = new Promise<boolean>((resolve) => {
    for (const input of [roudi.stdout, roudi.stderr]) {
      createInterface({ input }).on("line", (line) => {
        said.push(line);
        if (line.includes("ready for clients")) resolve(true);
      });
    }
  });
  if ((await Promise.race([ready, ended])) !== true) {
    throw new Error(`iox-roudi did not start. Is another running?\n${said.join("\n")}`);
  }
  try {
    return await use();
  } finally {
    roudi.kill();
    await ended;
  }
}
