import type { NodeReport, Report } from "@ambience/agent/protocol";
import { Turns } from "@ambience/basics";
import { hubLimits } from "../limits.ts";
import { KeptFile } from "./kept-file.ts";
import { type Heard, type HeardAgent, type HeardNode, heard } from "./shapes.ts";

/** The latest word of each agent and node. It changes too often to be written each time. */
export class Hearing {
  readonly agents: Map<string, HeardAgent>;
  readonly nodes: Map<string, HeardNode>;
  /** The agents that have reported since this hub started. */
  readonly greeted = new Set<string>();
  /** Those whose connection has closed since they last spoke. */
  readonly hungUp = new Set<string>();
  readonly #file: KeptFile<Heard>;
  readonly #saves = new Turns();
  #isSaved = true;

  /** The agents soon say it all again, so a damaged file costs nothing but a warning. */
  static async open(hubFolder: string, onProblem: (error: Error) => void): Promise<Hearing> {
    const file = new KeptFile(hubFolder, "heard.json", heard);
    return new Hearing(file, (await file.read().catch(onProblem)) ?? { agents: [], nodes: [] });
  }

  private constructor(file: KeptFile<Heard>, { agents, nodes }: Heard) {
    this.#file = file;
    this.agents = new Map(agents.map((each) => [each.agent, each]));
    this.nodes = new Map(nodes.map((each) => [each.report.node, each]));
  }

  /** Its `nodes` must be the agent's own. */
  noteReport(agent: string, report: Report): void {
    const { machine, emulatesBoards, sequence, refusal, nodes } = report;
    const listed = nodes.map(({ node }) => node);
    const at = Date.now();
    this.agents.set(agent, { agent, machine, emulatesBoards, sequence, refusal, listed, at });
    this.greeted.add(agent);
    this.hungUp.delete(agent);
    this.#isSaved = false;
    for (const each of nodes) this.#noteNode(each);
  }

  /** An agent that has just started knows nothing yet, and that is no reason to forget. */
  #noteNode({ crashes, heardAgoMillis, ...report }: NodeReport): void {
    const earlier = this.nodes.get(report.node);
    const now = Date.now();
    const isSameErrand = earlier !== undefined && earlier.report.assignment === report.assignment;
    this.nodes.set(report.node, {
      report: { ...report, sequence: report.sequence ?? earlier?.report.sequence },
      // A report that was slow to arrive must not make an old crash look new.
      crashes: crashes.map(({ agoMillis, ...crash }) => {
        const { at = Infinity } = earlier?.crashes.find(({ id }) => id === crash.id) ?? {};
        return { ...crash, at: Math.min(at, now - agoMillis) };
      }),
      heardAt: heardAgoMillis === undefined ? earlier?.heardAt : now - heardAgoMillis,
      identity: report.identity ?? earlier?.identity,
      reachedAt:
        (isSameErrand && earlier.reachedAt) || (report.state === "running" ? now : undefined),
    });
  }

  isAway(agent: string): boolean {
    const at = this.agents.get(agent)?.at ?? 0;
    return this.hungUp.has(agent) || Date.now() - at > hubLimits.awayMillis;
  }

  forgetAgent(agent: string): void {
    for (const each of [this.agents, this.greeted, this.hungUp]) each.delete(agent);
    this.#isSaved = false;
  }

  keepOnly(nodes: string[]): void {
    for (const node of this.nodes.keys()) if (!nodes.includes(node)) this.nodes.delete(node);
    this.#isSaved = false;
  }

  save(): Promise<void> {
    return this.#saves.take(async () => {
      if (this.#isSaved) return;
      this.#isSaved = true;
      await this.#file.write({
        agents: [...this.agents.values()],
        nodes: [...this.nodes.values()],
      });
    });
  }
}
