import type { Logs } from "./agents/logs.ts";
import type { Questions } from "./agents/questions.ts";
import type { Authority } from "./authority.ts";
import type { News } from "./news.ts";
import type { Records } from "./records/records.ts";

/** What the parts of a running hub share. */
export interface HubContext {
  records: Records;
  authority: Authority;
  questions: Questions;
  logs: Logs;
  /** An agent may have a new order or question. */
  forAgents: News;
  /** Anything in the field's state may have changed. */
  news: News;
  /** Aborts when the hub stops. */
  signal: AbortSignal;
}
