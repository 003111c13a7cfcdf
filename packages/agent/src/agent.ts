import type { NodeEvent } from "@ambience/wasm-node";
import { HubClient } from "./hub/client.ts";
import { Contents } from "./hub/contents.ts";
import { type Enrolment, enrol } from "./hub/enrol.ts";
import { HubLink } from "./hub/link.ts";
import { OrderBook } from "./hub/order-book.ts";
import type { AgentLog } from "./log.ts";
import { machineId } from "./machine.ts";
import { Site } from "./nodes/site.ts";
import type { Invitation } from "./protocol/index.ts";
import { StateFolder } from "./state-folder.ts";

export interface AgentOptions {
  /** It is made if it is missing. */
  stateFolder: string;
  /** From an enrolment code. */
  invited?: Invitation | undefined;
  emulatesBoards: boolean;
  log: AgentLog;
  /** Has it drain its nodes and end. */
  signal: AbortSignal;
}

/** Rejects only if it cannot begin. From then on no fault of a hub or a node ends it. */
export async function runAgent(options: AgentOptions): Promise<void> {
  const state = new StateFolder(options.stateFolder);
  try {
    await serve(state, await enrol({ ...options, state }), options);
  } finally {
    state.close();
  }
}

async function serve(
  state: StateFolder,
  enrolment: Enrolment,
  options: AgentOptions,
): Promise<void> {
  const { log, signal, emulatesBoards } = options;
  const hub = new HubClient(enrolment);
  const contents = new Contents(state, hub);
  const machine = machineId();
  let site: Site | undefined;

  const onChange = () => link.reportSoon();
  const onEvent = (event: NodeEvent) => {
    if (event.type === "log") link.addLine(event.node, event.instance, event.text);
    if (event.type === "crashed") link.addLine(event.node, event.group, `crashed: ${event.reason}`);
    log.event(event);
  };
  const orders = new OrderBook({
    enrolment,
    state,
    contents,
    log,
    onChange,
    onAccepted({ admission, ...order }) {
      site ??= new Site({ state, admission, contents, log, emulatesBoards, onEvent, onChange });
      site.follow(order);
    },
  });
  const link = new HubLink({
    hub,
    signingKey: enrolment.signingKey,
    orders,
    log,
    describe: () => ({ machine, emulatesBoards, nodes: site?.reports ?? [] }),
    answer: (question) =>
      site?.answer(question) ?? Promise.reject(new Error("This agent has no order yet.")),
  });

  log.note(`Agent ${enrolment.agent} of ${enrolment.hub}, with its state in ${state.path}.`);
  try {
    await orders.resume();
    await link.run(signal);
    log.note("Draining the nodes, to stop.");
  } finally {
    await orders.close();
    hub.close();
    await site?.stop();
  }
}
