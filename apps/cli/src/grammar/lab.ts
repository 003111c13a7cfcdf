import { type Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "./whole-number.ts";

const verbs = () => import("../verbs/lab.ts");

function siteAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError("Give an address with no path, such as https://lab.example.org.");
}

function urlOption(): Option {
  const description = "the address that users are given, if it is not where the lab listens";
  return new Option("--url <url>", description).env("AMBIENCE_LAB_URL").argParser(siteAddress);
}

export function addLabVerbs(program: Command): void {
  const lab = program.command("lab").description("serve classes, and look after their data");

  lab
    .command("serve [dir]", { isDefault: true })
    .description("serve the lab whose data is in that folder; `serve` may be left out")
    .option("--host <address>", "where to listen: 0.0.0.0 is everywhere", "127.0.0.1")
    .option("--port <n>", "the port; 0 picks a free one (default: 7421)", wholeNumber(65535))
    .addOption(urlOption())
    .option("--cert <file>", "a certificate in PEM, to serve HTTPS")
    .option("--key <file>", "its private key")
    .option("--behind-proxy", "take each client's address from X-Forwarded-For")
    .addOption(
      new Option("--queue <url>", "a Redis or Valkey address, for workers").env("AMBIENCE_QUEUE"),
    )
    .option("--jobs <n>", "compilations here at once; 0 leaves all to workers", wholeNumber(1024))
    .action(async (dir, options) => (await verbs()).serve(dir, options));

  lab
    .command("link [dir]")
    .description("print a one-time link for another teacher")
    .option("--teacher <name>", "instead, let this teacher back in")
    .addOption(urlOption())
    .action(async (dir, options) => (await verbs()).link(dir, options));

  lab
    .command("backup [dir]")
    .description("copy the lab, which may be running")
    .requiredOption("--to <folder>", "a new folder")
    .action(async (dir, options) => (await verbs()).backup(dir, options));

  lab
    .command("restore [dir]")
    .description("check a backup, and put it in the place of the lab, which must be stopped")
    .requiredOption("--from <folder>", "the backup")
    .action(async (dir, options) => (await verbs()).restore(dir, options));
}
