// Root on Debian, as in CI, may reach nothing but a package mirror. Others need no root.

import { existsSync, readFileSync } from "node:fs";
import { runAside } from "./task.ts";

export const isRoot = process.getuid?.() === 0;

export function mayUseApt(): boolean {
  const release = "/etc/os-release";
  return isRoot && existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}

const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];

export const aptUpdate = () => runAside("env", ...apt, "update");

export async function aptInstall(...packages: string[]): Promise<void> {
  await aptUpdate();
  await runAside("env", ...apt, "install", "--no-install-recommends", ...packages);
}
