// The real Compose runs toolchain-container/compose.yaml. Under Podman it talks to a service of our own.

import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ensureCompose } from "@ambience/toolchain";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../../kernel/test/support/projects.ts";
import { buildLabImage } from "../../../../toolchain-container/test/support/lab-image.ts";
import { claim } from "./support.ts";

const file = fileURLToPath(
  new URL("../../../../toolchain-container/compose.yaml", import.meta.url),
);
const patiently = { timeout: 120_000, interval: 500 };
const run = promisify(execFile);

async function startPodmanService(podman: string): Promise<string> {
  const socket = join(await scratchFolder(), "podman.sock");
  const args = ["system", "service", "--time=0", `unix://${socket}`];
  const service = spawn(podman, args, { stdio: "ignore" });
  const ended = once(service, "close");
  onTestFinished(async () => void (await Promise.all([service.kill(), ended])));
  await expect.poll(() => existsSync(socket), patiently).toBe(true);
  return `unix://${socket}`;
}

test("the lab runs from compose.yaml with no privileges, builds, and keeps its data", async () => {
  const name = `ambience-test-${randomUUID()}`;
  const image = `localhost/${name}`;
  const engine = await buildLabImage(image);
  onTestFinished(async () => void (await run(engine.program, ["rmi", image])));
  const env = {
    ...process.env,
    ...(engine.kind === "podman" && { DOCKER_HOST: await startPodmanService(engine.program) }),
    AMBIENCE_LAB_IMAGE: image,
    AMBIENCE_LAB_LISTEN: "127.0.0.1:",
  };
  const program = await ensureCompose();
  const compose = async (...args: string[]) =>
    (await run(program, ["--file", file, "--project-name", name, ...args], { env })).stdout;
  onTestFinished(async () => void (await compose("down", "--volumes")));
  async function up() {
    await compose("up", "--detach", "--no-build");
    await expect.poll(() => compose("logs"), patiently).toContain("The lab is at");
    return `http://${(await compose("port", "lab", "7421")).trim()}/`;
  }

  const url = await up();
  const container = (await compose("ps", "--quiet")).trim();
  const ask = async (...words: string[]) => (await run(engine.program, words)).stdout;
  // Podman leaves the timing of health checks to systemd, which may not be there.
  if (engine.kind === "podman") await ask("healthcheck", "run", container);
  await expect.poll(() => ask("inspect", container), patiently).toContain('"Status": "healthy"');
  const status = await ask("exec", container, "cat", "/proc/1/status");
  expect(status).toMatch(/^Uid:\t10001.*^CapBnd:\t0+$/ms);
  expect(await (await fetch(url)).text()).toContain("<title>");

  const teacher = await claim(url, /#teacher=(\S+)/.exec(await compose("logs"))?.[1]);
  const project = await teacher.newProject("garden", "greenhouse");
  expect(await teacher.build(project, { sim: true, nodes: ["tab"] })).toMatchObject({
    type: "built",
  });

  await compose("down");
  teacher.url = await up();
  expect((await teacher.snapshot(project)).files).not.toEqual([]);
}, 900_000);
