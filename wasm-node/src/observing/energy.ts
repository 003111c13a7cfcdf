// An estimate, from the currents in each platform's description.
// docs/guide/observing.md has the model.

import type { Plan, PlannedNode } from "@ambience/manifest-model";

/** What a node has done, beside sending. */
export interface NodeWork {
  /** For how long it has had power. */
  onMicros: number;
  /** The part of that with its receivers off. */
  asleepMicros?: number;
  /** That its groups have run. Only a simulation counts them. */
  instructions: number;
}

export interface EnergyEstimate {
  node: string;
  /** The sum of the four parts. */
  joules: number;
  /** `idle` and `listening` depend on time alone. The other two are what its work adds to them. */
  parts: { idle: number; listening: number; computing: number; sending: number };
  /** The mean, while it has power. */
  milliamps: number;
  /** Of its time, what the real chip would need for the instructions. Over 1, it could not keep up. */
  load: number;
  /** Of its time, with its receivers on. */
  awakeShare: number;
  /** Of that share and of `listening`, what calls have added to a sleeper's schedule. */
  overtime: { share: number; joules: number };
  /** At that mean current. Absent for a platform that runs from the mains. */
  batteryHours?: number;
}

/** Of those of its links that draw anything. */
export function linkCurrentsOf({ networks }: Plan, { platform, links }: PlannedNode) {
  return links.flatMap((link) => {
    const network = networks.find((each) => each.name === link.network);
    const currents = network && platform.power.links[network.kind];
    return currents ? { network, ...currents } : [];
  });
}

function scheduledMicros({ sleep }: PlannedNode, onMicros: number): number {
  if (!sleep) return onMicros;
  const { everyMicros, awakeMicros } = sleep;
  const periods = Math.floor(onMicros / everyMicros);
  return periods * awakeMicros + Math.min(onMicros % everyMicros, awakeMicros);
}

export function estimateEnergy(
  plan: Plan,
  node: PlannedNode,
  { onMicros, asleepMicros = 0, instructions }: NodeWork,
  bytesSentOn: (network: string) => number,
): EnergyEstimate {
  const { name, platform } = node;
  const { volts, mips, batteryMilliampHours, ...draw } = platform.power;
  const seconds = onMicros / 1e6;
  const awakeSeconds = (onMicros - asleepMicros) / 1e6;
  const overtimeSeconds = Math.max(0, awakeSeconds - scheduledMicros(node, onMicros) / 1e6);
  const overtime = { share: overtimeSeconds / seconds || 0, joules: 0 };
  const computingSeconds = instructions / (mips * 1e6);
  const joulesOf = (milliamps: number, time: number) =>
    (volts * milliamps * Math.min(time, seconds)) / 1000;

  const parts = {
    idle: joulesOf(draw.idle, seconds),
    listening: 0,
    computing: joulesOf(draw.computing, computingSeconds),
    sending: 0,
  };
  for (const { network, ...currents } of linkCurrentsOf(plan, node)) {
    const airtime = (8 * bytesSentOn(network.name)) / network.bitsPerSecond;
    parts.listening += joulesOf(currents.listening, currents.canSleep ? awakeSeconds : seconds);
    if (currents.canSleep) overtime.joules += joulesOf(currents.listening, overtimeSeconds);
    parts.sending += joulesOf(currents.sending - currents.listening, airtime);
  }

  const joules = parts.idle + parts.listening + parts.computing + parts.sending;
  if (seconds === 0)
    return { node: name, joules, parts, milliamps: 0, load: 0, awakeShare: 1, overtime };
  const milliamps = (1000 * joules) / volts / seconds;
  const battery = batteryMilliampHours && { batteryHours: batteryMilliampHours / milliamps };
  const shares = { load: computingSeconds / seconds, awakeShare: awakeSeconds / seconds, overtime };
  return { node: name, joules, parts, milliamps, ...shares, ...battery };
}
