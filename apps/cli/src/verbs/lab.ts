import { join, resolve } from "node:path";
import { counted } from "@ambience/basics";
import * as labs from "@ambience/server/lab";
import { isLoopback } from "@ambience/studio-api";
import { dataDirectory } from "../arguments/data-directory.ts";
import { interruptibly, whenAborted } from "../exit.ts";
import { printProgress } from "../output.ts";

interface LabOptions
  extends Pick<labs.LabOptions, "host" | "port" | "url" | "behindProxy" | "queue" | "jobs"> {
  cert?: string;
  key?: string;
}

const folderOf = (dir: string | undefined) => resolve(dir ?? join(dataDirectory(), "ambience-lab"));

function printTeacherLink(address: URL, secret: string): void {
  const hours = labs.labLimits.teacherLinkHours;
  console.log(`Teacher, open this link. It works once, within ${hours} hours:`);
  console.log(`  ${address.origin}/#teacher=${secret}`);
}

export async function serve(dir: string | undefined, options: LabOptions): Promise<void> {
  const { cert, key, ...rest } = options;
  if (!cert !== !key) throw new Error("Give --cert and --key together.");
  const directory = folderOf(dir);
  const tls = cert && key ? { certificate: cert, key } : undefined;
  const lab = await labs.startLab({ ...rest, directory, tls, onProgress: printProgress });
  const interrupted = interruptibly(whenAborted);

  const [address] = lab.addresses;
  console.log(`The lab is at ${lab.addresses.join(" and ")}`);
  console.log(`Its data is in ${directory}. Ctrl-C stops it.`);
  if (isLoopback(address)) {
    console.log(
      "That address is for this computer only. For a class, use --host 0.0.0.0 or --url.",
    );
  } else if (address.protocol === "http:") {
    console.log("Without HTTPS, browsers cannot flash or connect boards: see docs/guide/lab.md.");
  }
  if (lab.teacherSecret) printTeacherLink(address, lab.teacherSecret);

  await interrupted;
  await lab.close();
  process.exit();
}

export async function link(
  dir: string | undefined,
  { teacher, url }: { teacher?: string; url?: URL },
): Promise<void> {
  const secret = await labs.newTeacherLink(folderOf(dir), teacher);
  printTeacherLink(url ?? new URL(`http://127.0.0.1:${labs.defaultLabPort}`), secret);
  if (!url) console.log("If the lab has another address, put that before the #.");
}

export async function backup(dir: string | undefined, { to }: { to: string }): Promise<void> {
  const files = await labs.backUp(folderOf(dir), to);
  console.log(
    `Copied ${counted(files, "file")} to ${resolve(to)}. It holds the projects' keys: keep it private.`,
  );
}

export async function restore(dir: string | undefined, { from }: { from: string }): Promise<void> {
  const { madeAt, setAside } = await labs.restore(resolve(from), folderOf(dir));
  console.log(`Restored the backup of ${madeAt} to ${folderOf(dir)}.`);
  if (setAside) console.log(`The lab that was there is in ${setAside}.`);
}
