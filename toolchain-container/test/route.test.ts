import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { findInstaller } from "../src/conda.ts";
import { defaultRoute, ensureToolchainImage, inspectSetup } from "../src/index.ts";
import { useBareMachine } from "./support/machine.ts";

// Choosing a route only asks whether a program is there, and whether an engine's `info` works.
const works = "/bin/echo";
const fails = "/bin/false";
const bothWays = /Install micromamba .*\n.*Install Docker or Podman/;

test("with nothing installed, `npm start` says what to install", () => {
  useBareMachine();
  const bootstrap = fileURLToPath(new URL("../../scripts/bootstrap.js", import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [bootstrap, "start"], {
    encoding: "utf8",
  });
  expect(stderr).toMatch(bothWays);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
});

test("an inspection reports the same, and installs nothing", async () => {
  const cache = useBareMachine();
  const lacking = (await inspectSetup()).filter((check) => check.required && !check.ok);
  expect(lacking).toMatchObject([{ name: "Toolchain", detail: expect.stringMatching(bothWays) }]);
  expect(readdirSync(cache)).toEqual(["bin"]);
});

test.each(["micromamba", "mamba", "conda"])("%s is preferred to a container", async (name) => {
  useBareMachine({ [name]: works, docker: works });
  expect(await defaultRoute()).toBe("direct");
});

test("finds a conda that the shell has only as a function", () => {
  useBareMachine();
  vi.stubEnv("CONDA_EXE", works);
  expect(findInstaller()).toBe(works);
});

test("a Docker client with no engine is passed over", async () => {
  useBareMachine({ docker: fails, podman: works });
  expect(await defaultRoute()).toBe("container");
  expect((await ensureToolchainImage()).engine.program).toMatch(/podman$/);

  vi.stubEnv("AMBIENCE_CONTAINER_ENGINE", "docker");
  await expect(defaultRoute()).rejects.toThrow(bothWays);
  await expect(ensureToolchainImage()).rejects.toThrow("`docker info` does not work");
});
