import { join } from "node:path";
import { ensureEnvironment, pinnedEnvironment } from "./conda.ts";
import type { SetupOptions } from "./setup.ts";

export interface Linter {
  id: string;
  program: string;
  /** Of the same version, since the linter reads no other's precompiled headers. */
  clang: string;
}

/**
 * Installs the pinned clang-tidy, unless that is done. It is newer than the compiler's own, which
 * spends two thirds of its time on the standard library's headers.
 */
export async function ensureLinter(options: SetupOptions = {}): Promise<Linter> {
  const environment = pinnedEnvironment("linter", "linter-packages.txt");
  await ensureEnvironment(environment, options);
  const bin = join(environment.directory, "bin");
  return { id: environment.id, program: join(bin, "clang-tidy"), clang: join(bin, "clang-22") };
}
