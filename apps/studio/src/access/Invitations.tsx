import { isTab } from "@ambience/manifest-model";
import { CopyButton } from "../controls/CopyButton.tsx";
import { useProject } from "../project/project.ts";
import { venue } from "../project/venue.ts";
import { setInvited } from "../run/control.ts";
import { useRun } from "../run/state.ts";

function Invitation({ node }: { node: string }) {
  const isInvited = useRun(({ invited }) => invited.includes(node));
  const invitation = useRun(({ invitations }) => invitations?.find((each) => each.node === node));
  const state = invitation?.hasJoined ? "joined" : "waiting";
  return (
    <li className="row" aria-label={`Invitation for ${node}`}>
      <strong>{node}</strong>
      {invitation && (
        <>
          <output className="state" data-state={state}>
            {state}
          </output>
          <code className="clipped secret">{invitation.link}</code>
          <CopyButton label={`Copy the link for ${node}`} text={invitation.link} />
        </>
      )}
      <span className="spacer" />
      <button type="button" className="button small" onClick={() => setInvited(node, !isInvited)}>
        {isInvited ? "Take it back" : "Invite a tab"}
      </button>
    </li>
  );
}

/** The `browser` nodes of a live cluster, each of which can be left to another tab. */
export function Invitations() {
  const isLive = useRun(({ mode }) => mode === "live");
  const plan = useProject(({ project }) => project.plan);
  const nodes = plan?.nodes.filter(isTab) ?? [];
  if (!isLive || venue.isInLab || nodes.length === 0) return null;
  return (
    <>
      <h3>Join links</h3>
      <p className="muted">
        Whoever opens a node's link runs that node, and gets its keys and no others. Inviting and
        taking back restart the cluster.
      </p>
      <ul>
        {nodes.map(({ name }) => (
          <Invitation key={name} node={name} />
        ))}
      </ul>
    </>
  );
}
