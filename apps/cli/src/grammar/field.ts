import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { type Command, InvalidArgumentError, Option } from "commander";
import { collect } from "./collect.ts";
import { addRunnerOption } from "./shared.ts";
import { wholeNumber } from "./whole-number.ts";

const verbs = () => import("../verbs/hub.ts");
const releaseNumber = wholeNumber(2 ** 31 - 1);

function ipAddress(text: string): string {
  if (isIP(text)) return text;
  throw new InvalidArgumentError("Give an IP address of this machine, or 0.0.0.0 for all of them.");
}

function hubAddress(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "https:" && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Give an address with no path, such as https://example.org:7422.");
}

/** A hook for a verb whose folder is optional, where a stray word is more likely meant as something else. */
function refuseStrayWord(explain: (word: string) => string) {
  return ({ args: [word] }: Command) => {
    if (word !== undefined && /^[\w-]+$/.test(word) && !existsSync(word)) {
      throw new Error(explain(word));
    }
  };
}

/** The hub remembers each of them. */
export function addListenerOptions(command: Command, prefix = ""): Command {
  const flag = (name: string) => `--${prefix}${name}`;
  return command
    .option(flag("host <address>"), "where to listen for agents (at first: 127.0.0.1)", ipAddress)
    .option(flag("port <n>"), "the agents' port (at first: 7422)", wholeNumber(65535))
    .option(flag("url <url>"), "what agents dial, if it is not where the hub listens", hubAddress)
    .option(flag("cert <file>"), "a certificate in PEM, in place of the one that the hub makes")
    .option(flag("key <file>"), "its private key");
}

export function addFieldVerbs(program: Command): void {
  const hub = program.command("hub").description("keep a project's releases, and serve its agents");

  addRunnerOption(addListenerOptions(hub.command("serve [dir]", { isDefault: true })))
    .description("be the project's hub, until Ctrl-C; `serve` may be left out")
    .option("--forget", "forget the address, port and certificate files that were given before")
    .hook(
      "preAction",
      refuseStrayWord((word) => {
        const names = hub.commands.map((command) => command.name()).join(", ");
        return `${word} is neither a folder nor one of the hub's commands: ${names}.`;
      }),
    )
    .action(async (dir, options) => (await import("../verbs/serve-hub.ts")).serveHub(dir, options));

  hub
    .command("enrol [dir]")
    .alias("enroll")
    .description("print a one-time code with which a host becomes an agent")
    .option(
      "--node <name>",
      "a node for it; may be repeated (default: all that have no agent)",
      collect,
    )
    .option("--expires <time>", "how long the code lasts, such as 2d; 1h by default")
    .option("--deployment <file>", "the manifest that has those nodes")
    .option("--json", "print JSON")
    .hook(
      "preAction",
      refuseStrayWord((word) => `${word} is not a folder. For a node, write --node ${word}.`),
    )
    .action(async (dir, options) => (await verbs()).enrol(dir, options));

  hub
    .command("assign <words...>")
    .usage("[dir] AGENT --node NAME...")
    .description("give an agent more nodes")
    .requiredOption("--node <name>", "a node; may be repeated", collect)
    .option("--deployment <file>", "the manifest that has those nodes")
    .action(async (words, options) => (await verbs()).assign(words, options));

  hub
    .command("remove <words...>")
    .usage("[dir] AGENT")
    .description("stop serving an agent")
    .action(async (words) => (await verbs()).remove(words));

  hub
    .command("status [dir]")
    .description("show the agents, and what each node runs")
    .option("--json", "print JSON")
    .action(async (dir, options) => (await verbs()).status(dir, options));

  hub
    .command("releases [dir]")
    .description("list the releases that are kept")
    .option("--json", "print JSON")
    .action(async (dir, options) => (await verbs()).releases(dir, options));

  hub
    .command("logs [dir]")
    .description("show the nodes' latest log lines")
    .option("--node <name>", "only this node's; may be repeated", collect)
    .option("--json", "print JSON")
    .action(async (dir, options) => (await verbs()).logs(dir, options));

  hub
    .command("image [dir]")
    .description("write a node's image to a file, to flash a board by hand")
    .requiredOption("--node <name>", "the node")
    .option("--release <n>", "the release (default: the current one)", releaseNumber)
    .option("-o, --out <file>", "a board's may end in .hex, .bin or .elf (default: in .ambience)")
    .action(async (dir, options) => (await import("../verbs/hub-image.ts")).image(dir, options));

  const starting = ["yes", "dryRun", "deployment", "to", "settle"];
  program
    .command("rollout [dir]")
    .description("show what would change in the field, ask, and roll it out")
    .option("-y, --yes", "do not ask")
    .addOption(new Option("--dry-run", "only show what would change").conflicts("yes"))
    .option("--deployment <file>", "the manifest (default: that of the current release)")
    .addOption(
      new Option("--to <release>", "go back to a release that is kept")
        .argParser(releaseNumber)
        .conflicts("deployment"),
    )
    .option("--settle <time>", "how long each wave must run with no crash; 3s by default")
    .addOption(new Option("--follow", "follow the one that is running").conflicts(starting))
    .addOption(new Option("--cancel", "roll back the one that is running").conflicts(starting))
    .option("--json", "print JSON, once it is over")
    .action(async (dir, options) => (await import("../verbs/rollout.ts")).rollout(dir, options));
}
