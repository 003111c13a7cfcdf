import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { messageOf } from "@ambience/basics";
import type { z } from "zod";
import type { AgentLog } from "../log.ts";
import { machineId } from "../machine.ts";
import {
  agentId,
  type EnrolRequest,
  enrolled,
  hex,
  type Invitation,
  invitation,
  PROTOCOL_VERSION,
  routes,
  version,
} from "../protocol/index.ts";
import type { StateFolder } from "../state-folder.ts";
import { HubAway, HubClient, HubRefusal } from "./client.ts";

const attemptRecord = invitation.extend({ version, credential: hex(32) });
const enrolmentRecord = attemptRecord.extend({ agent: agentId });
type Attempt = z.infer<typeof attemptRecord>;
export type Enrolment = z.infer<typeof enrolmentRecord>;

interface EnrolOptions {
  state: StateFolder;
  /** One that it has enrolled with already changes nothing. */
  invited?: Invitation | undefined;
  log: AgentLog;
  signal: AbortSignal;
}

/** The folder's enrolment, after making or finishing one if there is one to make. */
export async function enrol(options: EnrolOptions): Promise<Enrolment> {
  const { state, invited, log } = options;
  const earlier = await state.read("enrolment", enrolmentRecord);
  const attempt = await attemptOf(options, earlier);
  if (attempt) {
    try {
      return await finish(attempt, options);
    } catch (error) {
      if (error instanceof HubRefusal) await state.remove("enrolling");
      if (error instanceof HubAway) {
        error.message += " Run `ambience agent` again to finish enrolling.";
      }
      if (invited || !earlier) throw error;
      log.warn(`${messageOf(error)} The earlier enrolment stands.`);
    }
  }
  if (earlier) return earlier;
  throw new Error(
    `No agent is enrolled in ${state.path}. Get a code from the hub, and give it with --enrol.`,
  );
}

/** The credential is on disk before the hub hears of it, so a kill never wastes the code. */
async function attemptOf({ state, invited }: EnrolOptions, earlier: Enrolment | undefined) {
  const begun = await state.read("enrolling", attemptRecord);
  const secret = (invited ?? begun)?.secret;
  if (secret === earlier?.secret) return undefined;
  if (!invited || secret === begun?.secret) return begun;
  const credential = randomBytes(32).toString("hex");
  const attempt: Attempt = { version: PROTOCOL_VERSION, ...invited, credential };
  await state.write("enrolling", attempt);
  return attempt;
}

async function finish(attempt: Attempt, { state, log, signal }: EnrolOptions): Promise<Enrolment> {
  const { hub, pin, secret, credential } = attempt;
  const request: EnrolRequest = {
    version: PROTOCOL_VERSION,
    secret,
    credential,
    hostname: hostname(),
    machine: machineId(),
  };
  const client = new HubClient({ hub, pin });
  const { agent, nodes } = await client
    .ask(routes.enrol, request, enrolled, signal)
    .finally(() => client.close());
  const enrolment = { ...attempt, agent };
  // It was for the agent that this folder used to be.
  await state.remove("order");
  await state.write("enrolment", enrolment);
  await state.remove("enrolling");
  log.note(`Enrolled as ${agent} with ${hub}, for ${nodes.join(", ") || "no node yet"}.`);
  return enrolment;
}
