import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type Installation, installOnce, isInstalled } from "./install-once.ts";
import { findProgram, runSetupCommand } from "./programs.ts";
import { readList } from "./recipe.ts";
import { cacheDirectory, SetupError, type SetupOptions, shortHash } from "./setup.ts";

const progressIntervalMs = 3000;

/** A set of pinned conda-forge packages, and the folder that they go in. */
export interface Environment extends Installation {
  name: string;
  packages: string[];
}

export function pinnedEnvironment(name: string, listFile: string): Environment {
  const packages = readList(listFile);
  const id = shortHash(packages);
  return { name, packages, id, directory: join(cacheDirectory(), `${name}-${id}`) };
}

/** The pins name builds for linux-64. */
export const hostRunsPackages = process.platform === "linux" && process.arch === "x64";

export function findInstaller(): string | undefined {
  // A shell that is set up for conda may have only a function, and the program in a variable.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  return ["micromamba", "mamba", MAMBA_EXE, "conda", CONDA_EXE]
    .map((name) => (name ? findProgram(name) : undefined))
    .find((program) => program !== undefined);
}

export const installerAdvice =
  "Install micromamba (https://mamba.readthedocs.io), mamba or conda, and put it on PATH. " +
  "None of them needs root.";

function requireInstaller({ name }: Environment): string {
  if (!hostRunsPackages) throw new SetupError(`The ${name} packages need Linux on x86-64.`);
  const installer = findInstaller();
  if (!installer) throw new SetupError(`Cannot install the ${name} packages. ${installerAdvice}`);
  return installer;
}

/** Every installer leaves one record for each package, whatever it prints. */
function describeProgress({ name, directory, packages }: Environment, seconds: number): string {
  const records = join(directory, "conda-meta");
  const files = existsSync(records) ? readdirSync(records) : [];
  const done = files.filter((file) => file.endsWith(".json")).length;
  return done === 0
    ? `Downloading the ${name} packages (${seconds} s)`
    : `Installed ${done} of ${packages.length} ${name} packages (${seconds} s)`;
}

export async function ensureEnvironment(
  environment: Environment,
  options: SetupOptions,
): Promise<void> {
  if (isInstalled(environment)) return;
  const { name, directory, packages } = environment;
  const program = requireInstaller(environment);
  await installOnce(environment, options, async (lock) => {
    options.onProgress?.(
      `Installing the ${name} packages with ${basename(program)} in ${directory}`,
    );
    const start = Date.now();
    const ticker = setInterval(() => {
      options.onProgress?.(describeProgress(environment, Math.round((Date.now() - start) / 1000)));
    }, progressIntervalMs);
    const channels = ["--override-channels", "--channel", "conda-forge"];
    await runSetupCommand({
      purpose: `install the ${name} packages`,
      program,
      args: ["create", "--yes", "--prefix", directory, ...channels, ...packages],
      // mamba trusts only its own certificates unless told, which fails behind a proxy.
      env: { MAMBA_SSL_VERIFY: process.env.SSL_CERT_FILE, ...process.env },
      lock,
    }).finally(() => clearInterval(ticker));
  });
}
