// A class that edits at once, and a school that sits idle, against a real lab on loopback.

import { ok, strictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Simulation } from "@ambience/wasm-node";
import { type Client, claim, enrol } from "../../apps/server/test/lab/support.ts";
import { median } from "../harness/rounds.ts";
import type { Suite } from "../harness/suite.ts";
import { bareBuilder } from "../turnaround/floor.ts";

const EDITORS = 30;
const IDLERS = 300;
const ROUNDS = 3;
const SOURCE = "services/thermostat/thermostat.cpp";

async function serve(directory: string) {
  const program = fileURLToPath(new URL("../../apps/cli/bin/ambience.js", import.meta.url));
  const server = spawn(process.execPath, [program, "lab", directory, "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  for await (const line of createInterface(server.stdout)) {
    const [, url, secret] = /(http\S+)#teacher=(\S+)/.exec(line) ?? [];
    if (url) return { server, url, secret };
  }
  throw new Error("The lab did not start.");
}

/** Resident bytes, of a process and all that it has started. */
async function memoryOf(pid: number | string | undefined): Promise<number> {
  const read = (file: string) => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  const own = 1024 * Number(/VmRSS:\s*(\d+)/.exec(await read("status"))?.[1] ?? 0);
  const children = (await read(`task/${pid}/children`)).split(" ").filter(Boolean);
  return (await Promise.all(children.map(memoryOf))).reduce((sum, bytes) => sum + bytes, own);
}

/** What a tab does after each edit. */
async function rebuild(client: Client, project: string) {
  const built = await client.build(project);
  ok(built.type === "built", JSON.stringify(built));
  const fetching = built.images.map(async ({ node, sha256 }) => {
    const response = await client.send("GET", `/projects/${project}/api/images/${sha256}`);
    return [node, new Uint8Array(await response.arrayBuffer())] as const;
  });
  return { plan: built.plan, images: new Map(await Promise.all(fetching)) };
}

/** With the greenhouse open and built, and the sockets that a tab keeps. */
async function seatStudent(url: string, classCode: string) {
  const client = await enrol(url, classCode, "Student");
  const project = await client.newProject("garden", "greenhouse");
  const source = (await client.snapshot(project)).files.find(({ path }) => path === SOURCE);
  ok(source);
  await client.connect(`/projects/${project}/api/changes`);
  await client.connect(`/projects/${project}/api/language`);
  const { plan } = await rebuild(client, project);
  let base = source.revision;

  /** Gives the seconds until it had the new images, and a check that those hold the edit. */
  async function edit() {
    const mark = `${randomUUID().slice(0, 8)} `;
    const text = source?.text.replace('"heat "', `"${mark}"`);
    const began = performance.now();
    const save = { path: SOURCE, text, base };
    base = (await client.ask("PUT", `/projects/${project}/api/file`, save)).revision;
    const built = await rebuild(client, project);
    const seconds = (performance.now() - began) / 1000;
    const check = async () => {
      const simulation = await Simulation.start(built);
      const request = { instance: "thermostat", procedure: "advice", with: { room: "bed" } };
      const outcome = await simulation.call(request);
      strictEqual(outcome.ok && outcome.value, `${mark}bed`);
      await simulation.stop();
    };
    return { seconds, check };
  }
  return { plan, text: source.text, edit };
}

type Student = Awaited<ReturnType<typeof seatStudent>>;

async function measureEdits(students: Student[], scratch: string) {
  const service = students[0]?.plan.services.find(({ name }) => name === "thermostat");
  ok(service && students[0]);
  const buildBare = await bareBuilder(scratch, service);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    await buildBare(students[0].text);
    const floor = ((performance.now() - began) / 1000) * (EDITORS / availableParallelism());
    const edits = await Promise.all(students.map((student) => student.edit()));
    // Afterwards, as each student's own computer would run this.
    for (const { check } of edits) await check();
    const waits = edits.map(({ seconds }) => seconds);
    rounds.push({
      floor,
      first: Math.min(...waits),
      middle: median(waits),
      last: Math.max(...waits),
    });
  }
  return rounds;
}

export const measure: Suite = async (scratch) => {
  const { server, url, secret } = await serve(join(scratch, "lab"));
  try {
    const teacher = await claim(url, secret);
    const { id, code } = await teacher.ask("POST", "classes", { name: "Bench" });
    await teacher.connect(`classes/${id}/changes`);
    const students: Student[] = [];
    while (students.length < EDITORS) students.push(await seatStudent(url, code));
    const rounds = await measureEdits(students, scratch);
    while (students.length < IDLERS) students.push(await seatStudent(url, code));
    const megabytes = (await memoryOf(server.pid)) / 1e6;

    const seconds = (key: keyof (typeof rounds)[number]) => ({
      unit: "s",
      values: rounds.map((round) => round[key]),
    });
    return {
      figures: [
        { label: "The first of 30 students is running again", ...seconds("first") },
        { label: "Half of them are", ...seconds("middle") },
        { label: "All of them are", ...seconds("last"), target: { atMost: 10 } },
        {
          key: "last-student-vs-floor",
          label: "That over 30 bare compiles and links",
          values: rounds.map(({ last, floor }) => last / floor),
        },
        {
          label: "Memory with 300 idle students",
          unit: "MB",
          values: [megabytes],
          target: { atMost: 1000 },
        },
      ],
    };
  } finally {
    server.kill("SIGINT");
    await once(server, "close");
  }
};
