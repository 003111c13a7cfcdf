import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const template = new URL("../systemd/ambience-agent.service", import.meta.url);
const installation = fileURLToPath(new URL("../../..", import.meta.url)).replace(/\/$/, "");

export interface UnitPaths {
  node: string;
  /** The folder that holds `apps`, `packages` and `node_modules`. */
  ambience: string;
}

/** The shipped unit, for the paths where Node.js and Ambience are on this machine. */
export function systemdUnit(
  { node, ambience }: UnitPaths = { node: process.execPath, ambience: installation },
): string {
  const odd = [node, ambience].find((path) => /[\p{Cc}"'\\$:]/u.test(path));
  if (odd) {
    throw new Error(
      `systemd cannot use the path ${JSON.stringify(odd)}. Install it somewhere such as /opt.`,
    );
  }
  const quoted = (path: string) => `"${path.replaceAll("%", "%%")}"`;
  return readFileSync(template, "utf8").replace(
    /(\/usr\/bin\/node)|\/opt\/ambience(\S*)/g,
    (_shipped, isNode, rest) => quoted(isNode ? node : ambience + rest),
  );
}
