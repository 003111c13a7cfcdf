// Planning a project holds the server's one thread, for a time that its author decides.

import { createContext, Script } from "node:vm";
import { errorCode } from "@ambience/basics";
import { LRUCache } from "lru-cache";
import { Refusal, tooSoon } from "../refusal.ts";

/** An example takes about a hundredth of it. */
const longestMillis = 3000;
/** Of the thread, that one tenant may go on using. */
const share = 0.1;

/** When each tenant's use will have been made up for. */
const clearAt = new LRUCache<string, number>({ max: 10_000 });

const context = createContext({});
const callWork = new Script("work()");

/** Runs `work`, but refuses a lab's tenant past its share. Without a tenant there is no limit. */
export function withinPlanningTime<T>(
  tenant: string | undefined,
  work: () => T,
  millis = longestMillis,
): T {
  if (tenant === undefined) return work();
  const began = performance.now();
  const busyUntil = Math.max(began, clearAt.get(tenant) ?? 0);
  const waitMillis = busyUntil - began - millis / share / 2;
  if (waitMillis > 0) throw tooSoon("Your projects take long to check.", waitMillis);
  try {
    context.work = work;
    // Only for its timeout, which is the one way to interrupt code on this thread.
    return callWork.runInContext(context, { timeout: millis });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    const advice = "Make its manifest and interfaces smaller.";
    throw new Refusal(422, `The project takes over ${millis / 1000} s to check. ${advice}`);
  } finally {
    context.work = undefined;
    clearAt.set(tenant, busyUntil + (performance.now() - began) / share);
  }
}
