// The bundles and the page hold other people's code, whose licences ask to go with it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "../task.ts";

interface Locked {
  version: string;
  license?: string;
  dev?: boolean;
  link?: boolean;
}

const noticeFile = /^(licen[cs]e|copying|notice|thirdpartynotices)/i;

function noticeOf(path: string, { version, license = "see below" }: Locked): string {
  const name = path.split("node_modules/").at(-1);
  const texts = readdirSync(join(root, path), { withFileTypes: true })
    .filter((entry) => entry.isFile() && noticeFile.test(entry.name))
    .map((entry) => readFileSync(join(root, path, entry.name), "utf8").trim());
  return [`==== ${name} ${version} (${license})`, ...texts].join("\n\n");
}

export async function writeLicences(file: string): Promise<void> {
  const lock = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  const notices = Object.entries<Locked>(lock.packages)
    .filter(([path, { dev, link }]) => path.includes("node_modules/") && !dev && !link)
    // The lock file also has other platforms' packages.
    .filter(([path]) => existsSync(join(root, path)))
    .map(([path, locked]) => noticeOf(path, locked));
  await writeFile(
    file,
    `${["Ambience Studio is built from these packages.", ...notices].join("\n\n")}\n`,
  );
}
