// Giving nodes a host: a new one by a code, or one that is enrolled already.

import type { Enrolment } from "@ambience/studio-api";
import { useState } from "react";
import { bringIntoView } from "../../controls/bring-into-view.ts";
import { CopyButton } from "../../controls/CopyButton.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { Ticks } from "../../controls/Ticks.tsx";
import { useAction } from "../../controls/use-action.ts";
import { useProject } from "../../project/project.ts";
import { formatMoment } from "../../wording.ts";
import { forgetEnrolment, useDeploying } from "../deploying.ts";
import { type Unhosted, unhostedIn } from "../hosting.ts";
import { giveNodes, makeEnrolment } from "../requests.ts";
import { useField } from "../state.ts";
import { Remark } from "./parts.tsx";

function Command({ enrolment: { command, nodes, expiresAt, hub } }: { enrolment: Enrolment }) {
  return (
    <section aria-label="Enrolment">
      <h3>Run this on the host of {nodes.join(", ")}</h3>
      <div className="command">
        <pre>{command}</pre>
        <CopyButton label="Copy the command" text={command} />
      </div>
      <p className="caption">
        It works once, until {formatMoment(expiresAt)}. Whoever runs it gets those nodes' keys.
      </p>
      {hub.isLoopback && (
        <Remark tone="plain">
          Only this computer can reach the hub. For other hosts, start the studio with{" "}
          <code>--hub-host 0.0.0.0</code>, and make a new code.
        </Remark>
      )}
    </section>
  );
}

function Awaited({ enrolment }: { enrolment: Enrolment }) {
  const agent = useField(({ field }) =>
    field.agents.find(({ nodes }) => enrolment.nodes.some((node) => nodes.includes(node))),
  );
  const hasExpired = useField(({ now }) => now > enrolment.expiresAt);
  const news = () => {
    if (agent) return <Remark tone="good">{agent.id} has enrolled.</Remark>;
    if (hasExpired) return <Remark tone="warning">The code has expired. Make another.</Remark>;
    return <Remark tone="busy">Waiting for the agent to enrol…</Remark>;
  };
  return (
    <>
      {!agent && !hasExpired && <Command enrolment={enrolment} />}
      <div role="status" ref={bringIntoView}>
        {news()}
      </div>
    </>
  );
}

function Choice({ unhosted }: { unhosted: Unhosted[] }) {
  const agents = useField(({ field }) => field.agents);
  const isWaiting = useDeploying(({ enrolment }) => enrolment !== undefined);
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const { act, problem, isBusy } = useAction();
  const chosen = unhosted
    .filter(({ name, needsHost }) => ticks.get(name) ?? needsHost)
    .map(({ name }) => name);
  const enrol = async () => useDeploying.setState({ enrolment: await makeEnrolment(chosen) });
  return (
    <section aria-label="Nodes with no host">
      <Ticks
        legend="Nodes with no host. Tick those for one machine."
        options={unhosted}
        chosen={chosen}
        onTick={(name, isTicked) => setTicks(new Map(ticks).set(name, isTicked))}
      />
      <div className="actions">
        <button
          type="button"
          className={`button ${agents.length === 0 && !isWaiting ? "primary" : ""}`}
          disabled={chosen.length === 0}
          aria-busy={isBusy}
          onClick={() => act(enrol)}
        >
          Make an enrolment code
        </button>
        {agents.map(({ id }) => (
          <button
            key={id}
            type="button"
            className="button"
            disabled={chosen.length === 0}
            onClick={() => act(() => giveNodes(id, chosen).then(forgetEnrolment))}
          >
            Give to {id}
          </button>
        ))}
      </div>
      <Problem text={problem} />
    </section>
  );
}

export function Enrolling() {
  const manifest = useProject(({ model }) => model.manifest);
  const agents = useField(({ field }) => field.agents);
  const enrolment = useDeploying((state) => state.enrolment);
  const unhosted = unhostedIn(manifest, agents);
  return (
    <>
      {manifest.nodes.length === 0 && <p className="muted">Draw a node first.</p>}
      {unhosted.length > 0 && <Choice unhosted={unhosted} />}
      {enrolment && <Awaited key={enrolment.code} enrolment={enrolment} />}
    </>
  );
}
