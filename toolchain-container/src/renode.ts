import { join } from "node:path";
import { ensureEnvironment, pinnedEnvironment } from "./conda.ts";
import type { SetupOptions } from "./setup.ts";

export interface Renode {
  program: string;
  /** The working folder to run it in, which holds `platforms` and `scripts`. */
  directory: string;
  /** The whole environment to run it with. */
  env: NodeJS.ProcessEnv;
}

export const renodeEnvironment = () => pinnedEnvironment("renode", "renode-packages.txt");

/** Installs the pinned emulator, unless that is done. */
export async function ensureRenode(options: SetupOptions = {}): Promise<Renode> {
  const environment = renodeEnvironment();
  await ensureEnvironment(environment, options);
  const prefix = environment.directory;
  return {
    program: join(prefix, "bin", "renode"),
    directory: join(prefix, "share", "renode-cli"),
    env: {
      ...process.env,
      CONDA_PREFIX: prefix,
      DOTNET_ROOT: join(prefix, "lib", "dotnet"),
      DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    },
  };
}
