// Stops and starts a Cortex-M core, through its debug registers.

import {
  DebugFault,
  despiteReset,
  isInStepAfter,
  type Probe,
  readWord,
  writeWord,
} from "../probes/probe.ts";
import { poll } from "../waiting.ts";

const AIRCR = { address: 0xe000_ed0c, resetSystem: 0x05fa_0004 };
const DHCSR = {
  address: 0xe000_edf0,
  key: 0xa05f_0000,
  enable: 1 << 0,
  halt: 1 << 1,
  isHalted: 1 << 17,
  /** Since the last read. */
  wasReset: 1 << 25,
};
const DEMCR = { address: 0xe000_edfc, catchReset: 1 << 0 };
const VTOR = 0xe000_ed08;
const HALT_MS = 1_000;

export async function isHalted(probe: Probe): Promise<boolean> {
  return ((await readWord(probe, DHCSR.address)) & DHCSR.isHalted) !== 0;
}

export const vectorTableOf = (probe: Probe) => readWord(probe, VTOR);

/** Wakes a core that sleeps. */
function halt(probe: Probe): Promise<void> {
  return writeWord(probe, DHCSR.address, DHCSR.key | DHCSR.enable | DHCSR.halt);
}

/** Leaves the core as it found it, if the probe still answers. */
export async function whileHalted(probe: Probe, work: () => Promise<void>): Promise<void> {
  if (await isHalted(probe)) return work();
  try {
    await halt(probe);
    if (!(await poll(HALT_MS, () => isHalted(probe)))) throw new DebugFault("it does not wake");
    await work();
  } catch (error) {
    // Attaching clears a fault. The first failure is the one to report.
    if (isInStepAfter(error)) {
      await probe
        .attach()
        .then(() => run(probe))
        .catch(() => {});
    }
    throw error;
  }
  await run(probe);
}

/** The core stops, and after any reset stops again before its first instruction. */
export async function haltAndCatchResets(probe: Probe): Promise<void> {
  await halt(probe);
  await writeWord(probe, DEMCR.address, DEMCR.catchReset);
}

/** Undoes all that the old program set up: caches, the MPU, DMA, clocks and locks on flash. */
export async function resetAndHalt(probe: Probe): Promise<void> {
  await haltAndCatchResets(probe);
  await readWord(probe, DHCSR.address);
  let wasReset = false;
  const requestReset = async () => {
    await writeWord(probe, AIRCR.address, AIRCR.resetSystem);
    wasReset = true;
  };
  const halted = await poll(HALT_MS, async () => {
    // The reset can cut off the answer to its own request, so a fault does not tell if it came.
    if (!wasReset) await despiteReset(probe, requestReset);
    const status = (await despiteReset(probe, () => readWord(probe, DHCSR.address))) ?? 0;
    wasReset ||= (status & DHCSR.wasReset) !== 0;
    return wasReset && (status & (DHCSR.isHalted | DHCSR.wasReset)) === DHCSR.isHalted;
  });
  if (!halted) throw new DebugFault("its core does not halt");
}

/** Also turns debugging off. Otherwise a breakpoint instruction would halt the node, not fault. */
export async function run(probe: Probe): Promise<void> {
  await writeWord(probe, DEMCR.address, 0);
  await writeWord(probe, DHCSR.address, DHCSR.key | DHCSR.enable);
  // By now the program runs, and it may reset the chip at once.
  const turnOff = () => writeWord(probe, DHCSR.address, DHCSR.key).then(() => true);
  if (!(await poll(HALT_MS, () => despiteReset(probe, turnOff)))) {
    throw new DebugFault("it keeps resetting");
  }
}
