import { join } from "node:path";
import { ensureToolchain } from "@ambience/toolchain";
import { run, withProgress } from "../task.ts";
import { isCHeader, isCSource } from "./files.ts";

/** Runs the pinned clang-format on the C and C++ among `files`. */
export async function clangFormat(files: readonly string[], ...options: string[]): Promise<void> {
  const sources = files.filter((file) => isCSource(file) || isCHeader(file));
  if (sources.length === 0) return;
  const { prefix } = await ensureToolchain(withProgress);
  await run(join(prefix, "bin", "clang-format"), ...options, ...sources);
}
