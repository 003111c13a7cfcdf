import { setTimeout as sleep } from "node:timers/promises";

/**
 * `least_downtime` of kernel/node/port.hpp, between two lives of a node. Its callers count on it to
 * tell which calls the earlier life cannot have run. A timer may fire a little early.
 */
export const stayDown = () => sleep(110);
