import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { showDialog, soleSelection } from "../shell/view.ts";
import { restart, setMode } from "./control.ts";
import { breakablesOf } from "./faults/breakables.ts";
import { choicesFor } from "./faults/choices.ts";
import { openFaultMenuAtBox } from "./faults/FaultMenu.tsx";
import { configure, goTo, speeds, step } from "./playback.ts";
import { usePlayback } from "./playback-state.ts";
import { useRun } from "./state.ts";

function simulationCommands(): Command[] {
  const { paused, speed, breakpoints, marks, horizonMicros, isPast } = usePlayback.getState();
  const { calls, errors } = breakpoints;
  const { micros = 0 } = useRun.getState();
  const atSpeed = (title: string, key: string, to: number | undefined) => ({
    title,
    keys: [key],
    enabled: to !== undefined,
    run: () => configure({ speed: to }),
  });
  return [
    {
      title: paused ? "Resume the simulation" : "Pause the simulation",
      keys: ["F9"],
      run: () => configure({ paused: !paused }),
    },
    { title: "Step to the next call, answer or log line", keys: ["F10"], run: step },
    {
      title: "Go back a second",
      keys: ["Shift+F9"],
      enabled: micros > 0,
      run: () => void goTo(micros - 1e6),
    },
    { title: "Go back to the start", enabled: micros > 0, run: () => void goTo(0) },
    { title: "Go to the latest time", enabled: isPast, run: () => void goTo(horizonMicros) },
    {
      ...atSpeed(
        "Simulate faster",
        "]",
        speeds.find((each) => each > speed),
      ),
      scope: "canvas",
    },
    {
      ...atSpeed(
        "Simulate slower",
        "[",
        speeds.findLast((each) => each < speed),
      ),
      scope: "canvas",
    },
    {
      title: `${errors ? "Do not pause" : "Pause"} on errors and crashes`,
      run: () => configure({ breakpoints: { calls, errors: !errors } }),
    },
    {
      title: `${calls === "any" ? "Do not pause" : "Pause"} on every call`,
      run: () => configure({ breakpoints: { calls: calls === "any" ? [] : "any", errors } }),
    },
    ...ifWritable({
      title: "Save as scenario…",
      enabled: marks.length > 0,
      run: () => showDialog({ kind: "save-scenario" }),
    }),
  ];
}

export function runCommands(): Command[] {
  const { mode, cluster } = useRun.getState();
  const isLive = mode === "live";
  return [
    ...(cluster && !isLive ? simulationCommands() : []),
    { title: isLive ? "Restart the live cluster" : "Restart the simulation", run: restart },
    ...ifWritable({
      title: isLive ? "Simulate" : "Go live",
      run: () => setMode(isLive ? "simulate" : "live"),
    }),
  ];
}

export function faultCommands(): Command[] {
  const plan = useRun.getState().cluster?.plan;
  const selection = soleSelection();
  return [
    {
      title: "Break or mend what is selected…",
      keys: ["B"],
      scope: "canvas",
      enabled: plan !== undefined && selection !== undefined && selection.kind !== "wire",
      run: () => selection && openFaultMenuAtBox(selection),
    },
    ...(plan ? breakablesOf(plan).flatMap(choicesFor) : []),
  ];
}
