import { mkdir, realpath } from "node:fs/promises";
import { headerFolders, type SetupOptions } from "@ambience/toolchain";
import { buildsDirectory } from "../cache.ts";
import { defaultLimits } from "../limits.ts";
import { openRunner } from "../runners/open-runner.ts";
import type { Runner } from "../runners/runner.ts";

/** The simulator's, for which every service is built whatever its node. */
export const EDITOR_TARGET = "wasm32";

/** A runner, and its headers by names such as `toolchain/c++/vector`. */
export class ToolchainView {
  readonly runner: Runner;
  readonly cacheDirectory: string;
  /** Each folder's name, and its path in a job. */
  readonly folders: readonly (readonly [name: string, inJob: string])[];

  /** Installs the toolchain if it is missing, or throws a `SetupError`. */
  static async open(
    options: SetupOptions & { runner?: string; memoryBytes: number },
  ): Promise<ToolchainView> {
    const builds = buildsDirectory();
    await mkdir(builds, { recursive: true });
    // clangd resolves links in the paths that it reports.
    const cache = await realpath(builds);
    const limits = { ...defaultLimits, memoryBytes: options.memoryBytes };
    const runner = await openRunner({
      ...options,
      name: options.runner,
      cacheDirectory: cache,
      limits,
    });
    return new ToolchainView(runner, cache);
  }

  private constructor(runner: Runner, cache: string) {
    this.runner = runner;
    this.cacheDirectory = cache;
    this.folders = Object.entries(headerFolders(EDITOR_TARGET, runner.toolchainPrefix)).map(
      ([name, inJob]) => [`toolchain/${name}`, inJob],
    );
  }

  /** Undefined unless `path` names one of the headers. */
  async read(path: string): Promise<string | undefined> {
    const [name, inJob] = this.folders.find(([each]) => path.startsWith(`${each}/`)) ?? [];
    const rest = path.slice(name?.length);
    if (inJob === undefined || !/^(\/\w[\w.+-]*)+$/.test(rest)) return undefined;
    return this.runner.readToolchainFile(inJob + rest).catch(() => undefined);
  }
}
