// One scenario on a fresh simulation: its verdict, and what it cost.

import type { Diagnostic } from "@ambience/lidl-lang";
import { planUnder, type Scenario } from "@ambience/manifest-model";
import type { CrashEvent, NodeEvent, SpanEvent } from "../cluster.ts";
import { type CallTally, countCall, type Figures, noCalls } from "../observing/meter.ts";
import { startMetered } from "../observing/metered.ts";
import type { SimulationOptions } from "../simulation/options.ts";
import { runScenario } from "./run-scenario.ts";

export const keptLogLines = 20;

export interface Trial {
  /** The first step that failed. */
  failure?: Diagnostic;
  seed: number;
  /** The virtual time that it took. */
  micros: number;
  /** The last ones. */
  logs: Extract<NodeEvent, { type: "log" | "crashed" }>[];
  /** The first for each reason. A scenario may pass and yet have missed a crash. */
  crashes: CrashEvent[];
  figures: Figures;
  /** The calls that began a chain of calls, by `INSTANCE.PROCEDURE`. */
  requests: Map<string, CallTally>;
}

export type TrialOptions = Pick<SimulationOptions, "plan" | "images" | "memories"> & {
  seed: number;
};

export async function runTrial(scenario: Scenario, options: TrialOptions): Promise<Trial> {
  const logs: Trial["logs"] = [];
  const crashes = new Map<string, CrashEvent>();
  const requests: Trial["requests"] = new Map();
  const devices = new Set(
    options.plan.instances.flatMap(({ name, device }) => (device ? name : [])),
  );

  // A call straight to a device often waits for the world, or is only a scenario's check.
  const isRequest = ({ parent, server }: SpanEvent) => parent === 0 && !devices.has(server);

  function onEvent(event: NodeEvent): void {
    if (event.type === "span" && isRequest(event)) {
      const name = `${event.server}.${event.procedure}`;
      const tally = requests.get(name) ?? noCalls();
      countCall(tally, event);
      requests.set(name, tally);
    }
    if (event.type === "crashed" && crashes.size < keptLogLines) {
      const key = `${event.group} ${event.reason}`;
      if (!crashes.has(key)) crashes.set(key, event);
    }
    const isLine = event.type === "log" || event.type === "crashed";
    if (isLine && logs.push(event) > keptLogLines) logs.shift();
  }

  const plan = planUnder(scenario, options.plan);
  const { simulation, figures } = await startMetered({ ...options, plan, onEvent });
  try {
    return {
      failure: await runScenario(simulation, scenario, figures),
      seed: options.seed,
      micros: simulation.micros,
      logs,
      crashes: [...crashes.values()],
      figures: figures(),
      requests,
    };
  } finally {
    await simulation.stop();
  }
}
