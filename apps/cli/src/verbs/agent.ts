import { createReadStream } from "node:fs";
import { join } from "node:path";
import { type AgentLog, runAgent, systemdUnit } from "@ambience/agent";
import { parseCode } from "@ambience/agent/protocol";
import { errorCode } from "@ambience/basics";
import { dataDirectory } from "../arguments/data-directory.ts";
import { readSecret, readSecretFrom } from "../arguments/secrets.ts";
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
  if (enrolFile === undefined) return enrol && readSecret(enrol);
  return readSecretFrom(createReadStream(enrolFile)).catch((error) => {
    throw new Error(`Cannot read the code in ${enrolFile} (${errorCode(error)}).`);
  });
}
