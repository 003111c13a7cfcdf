import { createReadStream } from "node:fs";
import { join } from "node:path";
import { type AgentLog, runAgent, systemdUnit } from "@ambience/agent";
import { maxCodeCharacters, parseCode } from "@ambience/agent/protocol";
import { errorCode } from "@ambience/basics";
import { dataDirectory } from "../arguments/data-directory.ts";
import { interruptibly } from "../exit.ts";
import { escapeControls, printEvent } from "../output.ts";

interface AgentFlags {
  enrol?: string;
  enrolFile?: string;
  state?: string;
  emulateBoards?: boolean;
  systemdUnit?: boolean;
}

export async function agent(flags: AgentFlags): Promise<void> {
  if (flags.systemdUnit) return void process.stdout.write(systemdUnit());
  const code = await readCode(flags);
  const options = {
    stateFolder: flags.state ?? join(dataDirectory(), "ambience-agent"),
    invited: code === undefined ? undefined : parseCode(code),
    emulatesBoards: flags.emulateBoards ?? false,
  };
  await interruptibly((signal) => runAgent({ ...options, log, signal }));
}

/** journald takes this for the priority of a warning. It adds the time itself. */
const warningMark = process.env.JOURNAL_STREAM ? "<4>" : "";

const log: AgentLog = {
  note: (text) => console.log(escapeControls(text)),
  warn: (text) => console.error(`${warningMark}warning: ${escapeControls(text)}`),
  event: printEvent,
};

async function readCode({ enrol, enrolFile }: AgentFlags): Promise<string | undefined> {
  if (enrol !== "-" && enrolFile === undefined) return enrol;
  const source = enrolFile === undefined ? process.stdin : createReadStream(enrolFile);
  let text = "";
  try {
    for await (const part of source.setEncoding("utf8")) {
      text += part;
      // At a terminal, Enter ends it.
      if (
        text.length > 2 * maxCodeCharacters ||
        (source === process.stdin && process.stdin.isTTY)
      ) {
        break;
      }
    }
  } catch (error) {
    throw new Error(`Cannot read the code in ${enrolFile} (${errorCode(error)}).`);
  }
  return text;
}
