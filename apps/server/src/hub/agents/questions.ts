import { randomUUID } from "node:crypto";
import { limits, type Question, type Reply } from "@ambience/agent/protocol";
import { Refusal } from "../../refusal.ts";
import { hubLimits } from "../limits.ts";
import type { News } from "../news.ts";

interface OpenQuestion {
  id: string;
  agent: string;
  question: Question;
  askedAt: number;
  isHandedOver: boolean;
  settle(reply: Reply | undefined): void;
}

/** What the hub asks of its agents. Each is handed over once, so a call never runs twice. */
export class Questions {
  readonly #open = new Map<string, OpenQuestion>();
  readonly #forAgents: News;

  constructor(forAgents: News) {
    this.#forAgents = forAgents;
  }

  /** Gives nothing if no reply comes in time. */
  async ask(agent: string, question: Question, millis: number): Promise<Reply | undefined> {
    if (this.#of(agent).length >= hubLimits.openQuestions) {
      throw new Refusal(429, `${hubLimits.openQuestions} calls are waiting for ${agent} already.`);
    }
    return new Promise((resolve) => {
      const id = randomUUID();
      const settle = (reply?: Reply) => {
        clearTimeout(timer);
        this.#open.delete(id);
        resolve(reply);
      };
      const timer = setTimeout(settle, millis).unref();
      const askedAt = performance.now();
      this.#open.set(id, { id, agent, question, askedAt, isHandedOver: false, settle });
      this.#forAgents.tell();
    });
  }

  /** A call whose deadline has passed meanwhile ends here. */
  handOver(agent: string): { id: string; question: Question }[] {
    const given = [];
    for (const open of this.#of(agent).filter(({ isHandedOver }) => !isHandedOver)) {
      if (given.length === limits.requests) break;
      open.isHandedOver = true;
      const question = withTimeLeft(open);
      if (question) given.push({ id: open.id, question });
      else open.settle(undefined);
    }
    return given;
  }

  answer(agent: string, id: string, reply: Reply): void {
    const open = this.#open.get(id);
    if (open?.agent === agent) open.settle(reply);
  }

  #of(agent: string): OpenQuestion[] {
    return [...this.#open.values()].filter((each) => each.agent === agent);
  }
}

function withTimeLeft({ question, askedAt }: OpenQuestion): Question | undefined {
  if (question.type !== "call" || question.withinMicros === undefined) return question;
  const withinMicros = question.withinMicros - Math.floor(1000 * (performance.now() - askedAt));
  return withinMicros > 0 ? { ...question, withinMicros } : undefined;
}
