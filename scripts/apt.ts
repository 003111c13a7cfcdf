// Root on Debian, as in CI, may reach nothing but a package mirror. Others need no root.

import { existsSync, readFileSync } from "node:fs";
import { runAside } from "./task.ts";

export const isRoot = process.getuid?.() === 0;

export function mayUseApt(): boolean {
  const release = "/etc/os-release";
  return isRoot && existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}

export async function aptInstall(...packages: string[]): Promise<void> {
  const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];
  await runAside("env", ...apt, "update");
  await runAside("env", ...apt, "install", "--no-install-recommends", ...packages);
}
