import { closeSync, openSync, writeFileSync } from "node:fs";
import { formatValue, type Value } from "@ambience/lidl-lang";
import type { CallRequest, Cluster } from "@ambience/wasm-node";

const format = 1;

/** A file of JSON objects, one a line. It holds no time of day, so a seed's traces are equal. */
export class TraceFile {
  readonly #descriptor: number;

  constructor(file: string, run: Record<string, Value>) {
    try {
      this.#descriptor = openSync(file, "w");
    } catch (error) {
      throw new Error(`The trace cannot be written: ${(error as Error).message}`);
    }
    this.write({ type: "trace", format, ...run });
  }

  write(record: Record<string, Value>): void {
    writeFileSync(this.#descriptor, `${formatValue(record)}\n`);
  }

  /** The same cluster, with all that is done to it written down. */
  watch(cluster: Cluster): Cluster {
    const noted =
      <T extends Value>(type: string, field: string, act: (subject: T) => Promise<void>) =>
      (subject: T) => {
        this.write({ type, [field]: subject });
        return act.call(cluster, subject);
      };
    const notedCall = (call: Cluster["call"]) => async (request: CallRequest) => {
      const { instance, procedure, as } = request;
      this.write({ type: "request", instance, procedure, with: request.with, ...(as && { as }) });
      const outcome = await call.call(cluster, request);
      this.write({ type: "result", ...outcome });
      return outcome;
    };
    const { twins, begin, inject } = cluster;
    return {
      twins: twins && {
        set: (device, to) => {
          this.write({ type: "set", device, to });
          twins.set(device, to);
        },
        outputOf: (device) => twins.outputOf(device),
      },
      call: notedCall(cluster.call),
      begin: begin && notedCall(begin),
      wait: noted("wait", "micros", cluster.wait),
      cut: noted("cut", "network", cluster.cut),
      heal: noted("heal", "network", cluster.heal),
      restart: noted("restart", "node", cluster.restart),
      crash: noted("crash", "group", cluster.crash),
      inject:
        inject &&
        ((fault) => {
          this.write(fault);
          inject.call(cluster, fault);
        }),
      metrics: () => cluster.metrics(),
      stop: () => cluster.stop(),
    };
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
