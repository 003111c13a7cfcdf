import { counted } from "@ambience/basics";
import { Eraser } from "lucide-react";
import { memo } from "react";
import { create } from "zustand";
import { IconButton } from "../controls/IconButton.tsx";
import { SourceLink } from "../editor/SourceLink.tsx";
import { clearLogs, type LogLine, useObserved } from "../run/observed.ts";
import { useRun } from "../run/state.ts";
import type { LogEvent } from "../run/worker/reports.ts";
import { formatClock, shortHash } from "../wording.ts";
import { everything, matcherOf } from "./filter.ts";
import { Choice, FilterBox } from "./Tools.tsx";

const shownLines = 500;

function wordsOf(event: LogEvent): { source: string; text: string } {
  switch (event.type) {
    case "log":
      return { source: event.instance, text: event.text };
    case "booted":
      return { source: "kernel", text: `booted image ${shortHash(event.identity)}` };
    case "crashed":
      return { source: "kernel", text: `group ${event.group} crashed: ${event.reason}` };
  }
}

const Line = memo(function Line({ event }: { event: LogLine }) {
  const { source, text } = wordsOf(event);
  return (
    <li className={event.type}>
      {event.skipped > 0 && (
        <span className="skipped">({counted(event.skipped, "line")} came too fast to keep)</span>
      )}
      <span className="time">{formatClock(event.micros)}</span>
      <span className="node clipped" title={event.node}>
        {event.node}
      </span>
      <span className="source clipped" title={source}>
        {source}
      </span>
      <span className="text">
        {text}
        {event.type === "crashed" && event.source && <SourceLink {...event.source} />}
      </span>
    </li>
  );
});

const useChosen = create(() => ({ node: everything, instance: everything, text: "" }));

export function LogsPanel() {
  const logs = useObserved((state) => state.logs);
  const plan = useRun(({ cluster }) => cluster?.plan);
  const { node, instance, text } = useChosen();
  const matches = matcherOf(text);
  const isOf = (line: LogLine) =>
    line.type === "log"
      ? line.instance === instance
      : plan?.instances.some(
          (each) => each.name === instance && line.type === "crashed" && each.group === line.group,
        );
  const matching = logs.filter(
    (line) =>
      (node === everything || line.node === node) &&
      (instance === everything || isOf(line)) &&
      matches(() => [line.node, ...Object.values(wordsOf(line))].join(" ")),
  );
  const instances = plan?.instances.filter((each) => node === everything || each.node === node);
  return (
    <div className="observing">
      <div className="observing-tools">
        <FilterBox
          label="Filter the logs"
          value={text}
          onChange={(text) => useChosen.setState({ text })}
        />
        <Choice
          label="Logs of node"
          all="All nodes"
          names={plan?.nodes.map(({ name }) => name) ?? []}
          value={node}
          onChange={(node) => useChosen.setState({ node, instance: everything })}
        />
        <Choice
          label="Logs of instance"
          all="All instances"
          names={instances?.map(({ name }) => name) ?? []}
          value={instance}
          onChange={(instance) => useChosen.setState({ instance })}
        />
        <span className="caption clipped spacer">
          {matching.length > shownLines && `The last ${shownLines} of ${matching.length} lines`}
        </span>
        <IconButton icon={Eraser} label="Clear the logs" onClick={clearLogs} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="logs" role="log" aria-label="Logs" tabIndex={0}>
        {matching.length === 0 ? (
          <p className="empty">
            {logs.length > 0 ? "No line matches." : "What services pass to ae::log shows here."}
          </p>
        ) : (
          <ol>
            {matching.slice(-shownLines).map((line) => (
              <Line key={line.id} event={line} />
            ))}
          </ol>
        )}
      </div>
    </div>
  );
}
