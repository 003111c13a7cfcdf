import { millisSince, now } from "../pacing.ts";
import { clipped, type LogLine, limits, type Report } from "../protocol/index.ts";

/** While the hub is away, or a service is loud, the oldest lines past this many are dropped. */
const keptLines = 5 * limits.logLines;

type KeptLine = Omit<LogLine, "agoMillis"> & { at: number };

/** The log lines and replies that the hub has yet to acknowledge. */
export class Outbox {
  #lines: KeptLine[] = [];
  #replies: Report["replies"] = [];

  get replyCount(): number {
    return this.#replies.length;
  }

  get isEmpty(): boolean {
    return this.#lines.length + this.#replies.length === 0;
  }

  addLine(node: string, instance: string, text: string): void {
    this.#lines.push({ node, instance, text: clipped(text), at: now() });
    if (this.#lines.length > keptLines) this.#lines.shift();
  }

  addReply(reply: Report["replies"][number]): void {
    this.#replies.push(reply);
  }

  /** As much as one report holds. It stays here until `acknowledge` is called. */
  peek(): Pick<Report, "logs" | "replies"> & { acknowledge(): void } {
    const lines = this.#lines.slice(0, limits.logLines);
    const replies = this.#replies.slice(0, limits.requests);
    return {
      logs: lines.map(({ at, ...line }) => ({ ...line, agoMillis: millisSince(at) })),
      replies,
      acknowledge: () => {
        const sent = new Set(lines);
        this.#lines = this.#lines.filter((line) => !sent.has(line));
        this.#replies = this.#replies.slice(replies.length);
      },
    };
  }
}
