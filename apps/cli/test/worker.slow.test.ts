// A lab's builder, a real valkey-server and real workers, which share no folder with the lab.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, on, once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { type BuildRequest, ImageBuilder, labLimits } from "@ambience/image-builder";
import { ensureValkey } from "@ambience/toolchain";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { planOf, projectKey, scratchFolder } from "../../../kernel/test/support/projects.ts";
import { greenhouse, THERMOSTAT } from "../../../packages/image-builder/test/greenhouse.ts";
import { fails, start } from "./support/command.ts";

const PASSWORD = "open/sesame";
const limits = { ...labLimits, timeMs: 120_000 };

async function startValkey() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const [program, cwd] = [await ensureValkey(), await scratchFolder()];
  const settings = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""];
  async function boot() {
    const server = spawn(program, [...settings, "--requirepass", PASSWORD], { cwd });
    onTestFinished(() => void server.kill("SIGKILL"));
    for await (const [text] of on(server.stdout, "data", { close: ["end"] })) {
      if (String(text).includes("Ready to accept")) return server;
    }
    throw new Error("valkey-server did not start.");
  }
  const address = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  return { address, boot, server: await boot() };
}

async function startWorker(address: string) {
  const args = ["--queue", address, "--jobs", "1", "--cache", "."];
  const worker = start(await scratchFolder(), "worker", ...args);
  await worker.prints(/Taking jobs from redis:\/\/127.0.0.1:\d+, 1 at once/);
  return worker;
}

async function openLab(queue: string | undefined, jobs: number) {
  const notices: string[] = [];
  const events = new EventEmitter();
  const onNotice = (message: string) => events.emit("notice", notices.push(message));
  const builder = await ImageBuilder.open({ runner: "bubblewrap", limits, queue, jobs, onNotice });
  onTestFinished(() => builder.close());
  return {
    notices,
    async hears(pattern: RegExp) {
      while (!notices.some((notice) => pattern.test(notice))) await once(events, "notice");
    },
    build(files: Map<string, string>, more: Partial<BuildRequest> = {}) {
      const request = { plan: planOf(files), files, sim: false, nodes: ["tab"], projectKey };
      return builder.build({ ...request, ...more });
    },
  };
}

const edited = (text: string = randomUUID()) => greenhouse({ [THERMOSTAT]: ["is at", text] });
const warmCache = async () => (await openLab(undefined, 2)).build(greenhouse());

test("two workers build for a lab, and one is killed in the middle of a job", async () => {
  await warmCache();
  const { address } = await startValkey();
  const workers = await Promise.all([startWorker(address), startWorker(address)]);
  const lab = await openLab(address, 0);
  await lab.hears(/2 jobs at once/);

  const texts = [randomUUID(), randomUUID(), randomUUID()];
  const told: string[] = [];
  const onProgress = ({ message }) => told.push(message);
  const builds = texts.map((text) => lab.build(edited(text), { tenant: text, onProgress }));
  const [victim, survivor] = workers;
  const job = await victim.prints(/Job \S+(?= begins: clang)/);
  victim.child.kill("SIGKILL");
  expect((await victim.ended).stdout).not.toContain(`${job} is done`);

  for (const [index, result] of (await Promise.all(builds)).entries()) {
    expect(result.ok && Buffer.from(result.images[0].bytes.image).includes(texts[index])).toBe(
      true,
    );
  }
  await survivor.prints(RegExp(`${job} is done`));
  expect(told).toContain("1st in the queue");

  expect(await lab.build(edited(`" + ${randomUUID().replace(/^./, "x")}`))).toMatchObject({
    ok: false,
    diagnostics: expect.arrayContaining([expect.objectContaining({ file: THERMOSTAT })]),
  });

  const cancel = new AbortController();
  const endless = greenhouse({ [THERMOSTAT]: "#pragma clang __debug overflow_stack\n" });
  const unwanted = lab.build(endless, { signal: cancel.signal });
  await survivor.prints(/has errors.*begins/s);
  cancel.abort(new Error("enough"));
  await expect(unwanted).rejects.toThrow("enough");
  await survivor.prints(/is dropped/);
  survivor.child.kill("SIGINT");
  expect(await survivor.ended).toMatchObject({ status: 0, stderr: "" });
});

test("a lab builds on while Valkey is away, and its worker returns with Valkey", async () => {
  await warmCache();
  const valkey = await startValkey();
  const worker = await startWorker(valkey.address);
  const lab = await openLab(valkey.address, 1);
  const twoBuilds = () => Promise.all(["a", "b"].map((tenant) => lab.build(edited(), { tenant })));

  const interrupted = twoBuilds();
  await worker.prints(/begins/);
  valkey.server.kill("SIGKILL");
  expect(await interrupted).toMatchObject([{ ok: true }, { ok: true }]);
  await lab.hears(/does not answer/);

  lab.notices.length = 0;
  const restarted = await valkey.boot();
  await lab.hears(/1 job at once/);
  expect(await twoBuilds()).toMatchObject([{ ok: true }, { ok: true }]);
  await worker.prints(/is back.*is done/s);
  expect(lab.notices.join()).not.toMatch(/lost|sesame/);

  const redis = new Redis(valkey.address);
  const stranger = { role: "worker", dialect: "1-bubblewrap-other", slots: 8 };
  await redis.set("ambience:member:x", JSON.stringify(stranger));
  await redis.sadd("ambience:members", "x");
  redis.disconnect();
  await lab.hears(/A worker has another toolchain/);
  expect(lab.notices.join()).not.toContain("9 jobs");

  // Both can still stop while it is away. The lab does so as the test ends.
  lab.notices.length = 0;
  restarted.kill("SIGKILL");
  await lab.hears(/does not answer/);
  worker.child.kill("SIGINT");
  expect(await worker.ended).toMatchObject({ status: 0, stderr: "" });
});

test("an address that does not work is refused without its password", async () => {
  const { address, server } = await startValkey();
  const refusal = async (queue: string) => {
    const stderr = await fails(2, await scratchFolder(), "worker", "--queue", queue);
    expect(stderr).not.toContain("sesame");
    return stderr;
  };
  expect(await refusal(address.replace("open", "shut"))).toMatch(/127.0.0.1:\d+: WRONGPASS/);
  expect(await refusal(address.replace("%2F", "/"))).toMatch(/percent-encoded/);
  server.kill("SIGKILL");
  await once(server, "close");
  expect(await refusal(address)).toMatch(/ECONNREFUSED/);
});
