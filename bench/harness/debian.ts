import { spawnSync } from "node:child_process";
import { SetupError } from "@ambience/toolchain";
import { aptInstall, mayUseApt } from "../../scripts/apt.ts";

function isInstalled(name: string): boolean {
  const { stdout } = spawnSync("dpkg-query", ["--status", name], { encoding: "utf8" });
  return /^Status: .* installed$/m.test(stdout);
}

/** The peers are Debian's builds. Root on Debian gets them installed, and others are told how. */
export async function ensureDebianPackages(...names: string[]): Promise<void> {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  if (!mayUseApt()) throw new SetupError(`This needs: sudo apt-get install ${missing.join(" ")}`);
  await aptInstall(...missing);
}
