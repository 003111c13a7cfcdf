import { type Command, Option } from "commander";
import { collect } from "./collect.ts";
import { projectVerb } from "./shared.ts";

const minting = "identity allow expires where range fromNode fromAddress holder".split(" ");

export function addTokenVerb(program: Command): void {
  projectVerb(
    program,
    "token [dir] [instance]",
    "print a token for an instance, or narrow, explain or revoke one",
  )
    .usage("[dir] INSTANCE [options]\n       ambience token [dir] --narrow TOKEN [options]")
    .option("--allow <procedure>", "a procedure that it allows; may be repeated", collect)
    .option("--expires <time>", "how long it lasts, such as 1h or 30d; for ever by default")
    .option("--where <constraint>", "such as 'level <= 80' or 'set: level <= 80'", collect)
    .option("--range <range>", "such as level=0..80 or set:level=..80", collect)
    .option("--from-node <node>", "the node that calls must come from")
    .option("--from-address <block>", "the REST client's address, such as 10.0.0.0/8")
    .option("--holder <name>", "the identity whose token must come with it")
    .addOption(
      new Option("--identity <name>", "mint an identity token instead").conflicts("narrow"),
    )
    .option("--narrow <token>", "derive a weaker one, with no key; - reads standard input")
    .addOption(
      new Option("--explain <token>", "say what one allows; - reads standard input").conflicts([
        "narrow",
        ...minting,
      ]),
    )
    .addOption(
      new Option(
        "--revoke <token>",
        "end one and all that derive from it; - reads standard input",
      ).conflicts(["explain", "narrow", ...minting]),
    )
    .action(async (dir, instance, options) =>
      (await import("../verbs/token.ts")).token(dir, instance, options),
    );
}
