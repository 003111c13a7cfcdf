import { Simulation, type SimulationOptions } from "@ambience/wasm-node";
import type { Running } from "./reports.ts";

const tickMillis = 10;
/** A simulation that falls further behind than this runs slow instead of racing to catch up. */
const longestStepMillis = 100;

/** Starts a simulation whose virtual time follows the wall clock while `isPaused` says no. */
export async function startPacedSimulation(
  options: SimulationOptions,
  isPaused: () => boolean,
  onFailure: (error: unknown) => void,
): Promise<Running> {
  const simulation = await Simulation.start(options);
  let stopped = false;

  async function pace() {
    let last = performance.now();
    while (!stopped) {
      await new Promise((resume) => setTimeout(resume, tickMillis));
      const now = performance.now();
      if (!isPaused()) await simulation.wait(Math.min(now - last, longestStepMillis) * 1000);
      last = now;
    }
  }
  pace().catch(onFailure);

  return {
    micros: () => simulation.micros,
    // In a pause, a call moves time on just as far as it needs.
    call: (request) => (isPaused() ? simulation.call(request) : simulation.begin(request)),
    metrics: () => simulation.metrics(),
    stop() {
      stopped = true;
      void simulation.stop();
    },
  };
}
