// The inspector's account of a deployed node.

import { messageOf } from "@ambience/basics";
import type { FieldLogLine, NodeStatus } from "@ambience/studio-api";
import { type ReactNode, useEffect, useState } from "react";
import { poll } from "../controls/polling.ts";
import { SourceLink } from "../editor/SourceLink.tsx";
import { formatMoment, shortHash } from "../wording.ts";
import { LikenessMark } from "./FieldRow.tsx";
import { ImageLinks } from "./ImageLinks.tsx";
import { fetchLogs } from "./requests.ts";
import { mayNeedFlashing } from "./standing.ts";
import { isDeployed, isWatched, likenessIn, sleepMillisIn, standingIn, useField } from "./state.ts";
import { formatAge, formatPeriod, formatShare, healthTitles } from "./wording.ts";

const logRefreshMillis = 2000;
const shownLines = 100;
const timeOf = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" }).format;

type Logs = { lines?: FieldLogLine[]; problem?: string };

function RecentLogs({ node }: { node: string }) {
  const [{ lines, problem }, setLogs] = useState<Logs>({});
  useEffect(() => {
    const read = (): Promise<Logs> =>
      fetchLogs(node).then(
        (all) => ({ lines: all.slice(-shownLines) }),
        (error) => ({ problem: messageOf(error) }),
      );
    return poll(logRefreshMillis, read, setLogs);
  }, [node]);

  if (!lines?.length) return <p className="muted">{problem ?? (lines && "None lately.")}</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="field-logs" role="log" aria-label={`Recent logs of ${node}`} tabIndex={0}>
      <pre>
        {lines.map(({ at, instance, text }) => `${timeOf(at)} ${instance}: ${text}`).join("\n")}
      </pre>
    </div>
  );
}

function LogsOnDemand({ node }: { node: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Recent logs</summary>
      {isOpen && <RecentLogs node={node} />}
    </details>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

function StatusFacts({ status }: { status: NodeStatus }) {
  const known = useField();
  const { node, agent, heardAt, health, problem, transfer, crashes } = status;
  const { now, field } = known;
  const period = sleepMillisIn(known, node);
  const crash = crashes.at(-1);
  return (
    <>
      <Fact label="Last heard">
        <span title={heardAt === undefined ? undefined : formatMoment(heardAt)}>
          {heardAt === undefined ? "never" : formatAge(now - heardAt)}
        </span>
        {agent && <span className="muted"> through {agent}</span>}
        {period !== undefined && <p className="muted">It wakes every {formatPeriod(period)}.</p>}
      </Fact>
      <Fact label="Health">
        {isWatched(known) ? healthTitles[health] : "not known while the hub is away"}
        {transfer && `, ${formatShare(transfer)} sent`}
        {isWatched(known) && problem && <p className="muted">{problem}</p>}
        {mayNeedFlashing(status) && field.current !== undefined && (
          <ImageLinks release={field.current} node={node} />
        )}
      </Fact>
      {crash && (
        <Fact label="Last crash">
          {formatAge(now - crash.at)}
          {crash.group && <span className="muted"> in the group {crash.group}</span>}
          <p>
            {crash.reason}
            {crash.source && <SourceLink {...crash.source} />}
          </p>
        </Fact>
      )}
    </>
  );
}

export function NodeInField({ node }: { node: string }) {
  const known = useField();
  if (!isDeployed(known)) return null;
  const status = known.statuses.get(node);
  const likeness = likenessIn(known, node);
  return (
    <section className="node-in-field" aria-label="In the field">
      <dl>
        <Fact label="In the field">
          <div className="row">
            <strong>{standingIn(known, node).runs}</strong>
            {status?.identity && (
              <code className="caption clipped" title={status.identity}>
                {shortHash(status.identity)}
              </code>
            )}
            <LikenessMark verdict={likeness.verdict} />
          </div>
          {status && likeness.why && <p className="muted">{likeness.why}</p>}
        </Fact>
        {status && <StatusFacts status={status} />}
      </dl>
      {status?.agent && <LogsOnDemand node={node} />}
    </section>
  );
}
