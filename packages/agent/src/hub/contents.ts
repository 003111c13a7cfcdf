import type { Plan, PlannedNode } from "@ambience/manifest-model";
import { z } from "zod";
import { type Content, ProtocolError, parseMessage, sha256Of } from "../protocol/index.ts";
import type { StateFolder } from "../state-folder.ts";
import type { HubClient } from "./client.ts";

const list = z.array(z.looseObject({}));
/** The project's key vouches for the rest. */
const planOutline = z.looseObject({
  networks: list,
  nodes: list,
  groups: list,
  instances: list,
  bindings: list,
  exports: list,
  services: list,
});

/** Images, plans and boards' packages. None is stored or handed out unless it has its hash. */
export class Contents {
  readonly #state: StateFolder;
  readonly #hub: HubClient;

  constructor(state: StateFolder, hub: HubClient) {
    this.#state = state;
    this.#hub = hub;
  }

  /** From the disk, or from the hub if it is missing or has been damaged there. */
  async get(content: Content, signal: AbortSignal): Promise<Buffer> {
    const { sha256 } = content;
    const stored = await this.#state.readContent(sha256);
    if (stored && sha256Of(stored) === sha256) return stored;
    const fetched = await this.#hub.fetch(content, signal);
    if (sha256Of(fetched) !== sha256) {
      throw new ProtocolError(
        `What the hub sent for ${sha256.slice(0, 12)} does not have that hash.`,
      );
    }
    await this.#state.writeContent(sha256, fetched);
    return fetched;
  }

  async planOf(
    assignment: { node: string; plan: Content },
    signal: AbortSignal,
  ): Promise<{ plan: Plan; node: PlannedNode }> {
    const what = `The plan for ${assignment.node}`;
    const json = (await this.get(assignment.plan, signal)).toString();
    const plan = parseMessage(planOutline, json, what) as unknown as Plan;
    const node = plan.nodes.find(({ name }) => name === assignment.node);
    if (!node) throw new ProtocolError(`${what} has no such node.`);
    return { plan, node };
  }
}
