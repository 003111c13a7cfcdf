import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ensureRenode } from "../src/index.ts";
import { isInstalled } from "../src/install-once.ts";
import { renodeEnvironment } from "../src/renode.ts";
import { eventually, startSetup, supportFile, useBareMachine } from "./support/machine.ts";

function useScriptedInstaller() {
  const cache = useBareMachine({ micromamba: supportFile("scripted-installer.sh") });
  const environment = renodeEnvironment();
  execFileSync("mkfifo", [join(cache, "orders")]);
  return {
    calls: () => readFileSync(join(cache, "calls"), "utf8").trimEnd().split("\n"),
    halfway: () =>
      eventually(() => expect(existsSync(join(environment.directory, "half"))).toBe(true)),
    endWith: (status: number) => writeFile(join(cache, "orders"), `${status}\n`),
    files: () => readdirSync(environment.directory).sort(),
    isDone: () => isInstalled(environment),
  };
}

test("installs pinned builds from conda-forge, and only once", async () => {
  const installer = useScriptedInstaller();
  const onProgress = vi.fn();
  await Promise.all([ensureRenode({ onProgress }), installer.endWith(0)]);
  expect(onProgress).toHaveBeenCalledWith(expect.stringContaining("with micromamba"));

  onProgress.mockClear();
  await ensureRenode({ onProgress });
  expect(onProgress).not.toHaveBeenCalled();
  expect(installer.calls()).toEqual([
    expect.stringMatching(/--override-channels --channel conda-forge( [^ =]+=[^ =]+=[^ =]+)+$/),
  ]);
});

test("the installer trusts the certificates that the machine does", async () => {
  const installer = useScriptedInstaller();
  vi.stubEnv("SSL_CERT_FILE", "/proxy.pem");
  vi.stubEnv("MAMBA_SSL_VERIFY", undefined);
  await Promise.all([ensureRenode(), installer.endWith(0)]);
  expect(installer.calls()).toEqual([expect.stringContaining("trusting /proxy.pem:")]);
});

test.each(["SIGINT", "SIGKILL"])("starts afresh after %s", async (signal) => {
  const installer = useScriptedInstaller();
  const interrupted = startSetup();
  await installer.halfway();
  process.kill(-interrupted.pid, signal);
  expect(await interrupted.status).toBe(signal);
  expect(installer.isDone()).toBe(false);

  const resumed = ensureRenode();
  await eventually(() => expect(installer.calls()).toHaveLength(2));
  await Promise.all([resumed, installer.endWith(0)]);
  expect(installer.files()).toEqual([".installed", "whole"]);
});

test("of two set-ups at once, one installs and the other waits for it", async () => {
  const installer = useScriptedInstaller();
  const first = startSetup();
  await installer.halfway();
  const second = startSetup();
  await second.says("Waiting for another set-up");
  await installer.endWith(0);
  expect([await first.status, await second.status]).toEqual([0, 0]);
  expect(installer.calls()).toHaveLength(1);
  expect(installer.isDone()).toBe(true);
});

test("waits for an installer that has outlived its set-up", async () => {
  const installer = useScriptedInstaller();
  const killed = startSetup();
  await installer.halfway();
  process.kill(killed.pid, "SIGKILL");
  await killed.status;

  const next = startSetup();
  await next.says("Waiting for another set-up");
  await installer.endWith(1);
  await eventually(() => expect(installer.calls()).toHaveLength(2));
  await installer.endWith(0);
  expect(await next.status).toBe(0);
  expect(installer.files()).toEqual([".installed", "whole"]);
});

test("an installer's failure is reported in its own words", async () => {
  const installer = useScriptedInstaller();
  await expect(Promise.all([ensureRenode(), installer.endWith(3)])).rejects.toMatchObject({
    name: "SetupError",
    message: expect.stringMatching(/^Could not install .* status 3\.\n {2}the installer's last/),
  });
  expect(installer.isDone()).toBe(false);
});

test("a cache that cannot be made names the setting that moves it", async () => {
  const cache = useBareMachine({ micromamba: supportFile("scripted-installer.sh") });
  writeFileSync(join(cache, "file"), "");
  vi.stubEnv("AMBIENCE_CACHE", join(cache, "file", "cache"));
  await expect(ensureRenode()).rejects.toThrow(/Cannot write to .* Set AMBIENCE_CACHE/);
});
