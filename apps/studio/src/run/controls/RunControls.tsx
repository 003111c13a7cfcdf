import { Pause, Play, RotateCcw, StepForward } from "lucide-react";
import { IconButton } from "../../controls/IconButton.tsx";
import { isReadOnly } from "../../project/project.ts";
import { formatClock } from "../../wording.ts";
import { restart, setMode } from "../control.ts";
import { configure, speeds, step } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useIsOutOfDate, useRun } from "../state.ts";

const modes = [
  { mode: "simulate", label: "Simulate", title: "Run every node in this tab, on virtual time" },
  { mode: "live", label: "Live", title: "Run a real cluster, with this tab as one of its nodes" },
] as const;

function ModeSwitch() {
  const current = useRun(({ mode }) => mode);
  return (
    <fieldset className="switch" aria-label="Mode">
      {modes.map(({ mode, label, title }) => (
        <button
          key={mode}
          type="button"
          title={title}
          aria-pressed={mode === current}
          onClick={() => setMode(mode)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}

function Clock() {
  const micros = useRun((state) => state.micros);
  return (
    <span className="run-note" role="timer" aria-label="Virtual time">
      {micros !== undefined && `t = ${formatClock(micros)} s`}
    </span>
  );
}

function Speed() {
  const current = usePlayback(({ speed }) => speed);
  return (
    <select
      className="input speed"
      aria-label="Speed"
      title="Virtual seconds for each real one, as far as this computer keeps up"
      value={current}
      onChange={({ target }) => configure({ speed: Number(target.value) })}
    >
      {speeds.map((speed) => (
        <option key={speed} value={speed}>
          {speed}×
        </option>
      ))}
    </select>
  );
}

function SimulationControls() {
  const paused = usePlayback((state) => state.paused);
  const isIdle = useRun(({ build }) => build.phase === "idle");
  const hasCluster = useRun(({ cluster }) => cluster !== undefined);
  const Icon = paused ? Play : Pause;
  return (
    <>
      <button
        type="button"
        className={`button pause ${paused ? "primary" : ""}`}
        disabled={isIdle}
        onClick={() => configure({ paused: !paused })}
      >
        <Icon size={14} />
        {paused ? "Resume" : "Pause"}
      </button>
      <button
        type="button"
        className="button"
        title="Run to the next call, answer, log line or crash"
        disabled={!hasCluster}
        onClick={step}
      >
        <StepForward size={14} />
        Step
      </button>
      <Speed />
      <IconButton icon={RotateCcw} label="Restart" disabled={isIdle} onClick={restart} />
      <Clock />
    </>
  );
}

function LiveControls() {
  const isOutOfDate = useIsOutOfDate();
  const tab = useRun(({ live }) => live?.tab);
  return (
    <>
      <button type="button" className={`button ${isOutOfDate ? "primary" : ""}`} onClick={restart}>
        <RotateCcw size={14} />
        {isOutOfDate ? "Apply edits" : "Restart"}
      </button>
      <span className="run-note clipped">
        {tab && (
          <>
            This tab is the node <strong>{tab}</strong>
          </>
        )}
      </span>
    </>
  );
}

export function RunControls() {
  const isLive = useRun(({ mode }) => mode === "live");
  return (
    <>
      {!isReadOnly() && <ModeSwitch />}
      {isLive ? <LiveControls /> : <SimulationControls />}
    </>
  );
}
