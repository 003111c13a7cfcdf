import type { AgentStatus } from "@ambience/studio-api";
import { useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { forgetEnrolment, showDeploying } from "../deploying.ts";
import { removeAgent } from "../requests.ts";
import { useField } from "../state.ts";
import { formatAge } from "../wording.ts";
import { Enrolling } from "./Enrolling.tsx";
import { Page, Table } from "./parts.tsx";

function AgentRow({ agent, onRemove }: { agent: AgentStatus; onRemove(): void }) {
  const { id, nodes, heardAt, isAway, problem } = agent;
  const heard = useField(({ now }) => (heardAt === undefined ? "never" : formatAge(now - heardAt)));
  const state = isAway ? "away" : "connected";
  return (
    <tr>
      <th scope="row">{id}</th>
      <td>
        {nodes.join(", ")}
        {problem && <p className="danger">{problem}</p>}
      </td>
      <td>
        <span className="state" data-state={state}>
          {state}
        </span>
      </td>
      <td className="brief">{heard}</td>
      <td className="last">
        <button type="button" className="link" aria-label={`Remove ${id}`} onClick={onRemove}>
          Remove
        </button>
      </td>
    </tr>
  );
}

function Agents({ agents }: { agents: AgentStatus[] }) {
  const [leaving, setLeaving] = useState<AgentStatus>();
  const close = () => setLeaving(undefined);
  return (
    <>
      <Table label="Agents" headings={["Agent", "Runs", "State", "Last heard", ""]}>
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} onRemove={() => setLeaving(agent)} />
        ))}
      </Table>
      {leaving && (
        <Confirm
          title={`Remove ${leaving.id}?`}
          verb="Remove"
          onConfirm={() => removeAgent(leaving.id).then(forgetEnrolment).then(close)}
          onClose={close}
        >
          <p>
            The hub will no longer answer it, and {leaving.nodes.join(", ")} will need another host.
          </p>
          <p className="muted">
            Stop the agent on its machine too. It keeps the images that it has, and their keys,
            until you rotate them.
          </p>
        </Confirm>
      )}
    </>
  );
}

export function HostsTab() {
  const agents = useField(({ field }) => field.agents);
  const hub = useField(({ field }) => field.hub?.url);
  return (
    <Page
      footer={
        <>
          <span className="caption spacer clipped">{hub && `Agents dial the hub at ${hub}`}</span>
          {agents.length > 0 && (
            <button
              type="button"
              className="button primary"
              onClick={() => showDeploying("Changes")}
            >
              See what will change
            </button>
          )}
        </>
      }
    >
      {agents.length > 0 ? (
        <Agents agents={agents} />
      ) : (
        <p>
          Deploying runs this project on real machines, where it goes on after you close the studio.
          Each is a Linux host with an agent, which dials this project's hub and runs the nodes that
          you give it.
        </p>
      )}
      <Enrolling />
    </Page>
  );
}
