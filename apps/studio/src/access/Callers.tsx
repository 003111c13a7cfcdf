import type { Binding, Manifest, Plan, PlannedExport } from "@ambience/manifest-model";
import { reveal } from "../canvas/actions/reveal.ts";
import { CopyButton } from "../controls/CopyButton.tsx";
import { TableHead } from "../controls/TableHead.tsx";
import { useProject } from "../project/project.ts";
import { useRun } from "../run/state.ts";
import { ClientLinks } from "./ClientLinks.tsx";
import { protectionOf } from "./protection.ts";
import { describeLimits } from "./wording.ts";

function Checker({ manifest, way }: { manifest: Manifest; way: Pick<Binding, "kind" | "path"> }) {
  const { checker, transit, account } = protectionOf(manifest, way);
  return (
    <td title={account} className={way.kind === "direct" ? "unchecked" : undefined}>
      {checker}
      {transit && (
        <span className={transit === "in clear" ? "unchecked" : "muted"}>, {transit}</span>
      )}
    </td>
  );
}

function WireRow({
  plan,
  manifest,
  binding,
}: {
  plan: Plan;
  manifest: Manifest;
  binding: Binding;
}) {
  const { client, slot, server, kind, limits } = binding;
  const outside = plan.instances.find(({ name }) => name === server)?.imported?.url;
  return (
    <>
      <tr className={outside && "continued"}>
        <th scope="row">
          <button
            type="button"
            className="link"
            title={`Show the wire ${client}.${slot}`}
            onClick={() => reveal({ kind: "wire", client, slot })}
          >
            {client}
          </button>
        </th>
        <td>{server}</td>
        <td>
          {describeLimits(kind === "direct" ? undefined : limits)}
          {kind === "direct" && limits && (
            <div className="caption">its limits are not enforced</div>
          )}
        </td>
        <Checker manifest={manifest} way={binding} />
      </tr>
      {outside && (
        <tr>
          <td colSpan={4}>
            <div className="caption clipped" title={outside}>
              {server} is imported from {outside}
            </div>
          </td>
        </tr>
      )}
    </>
  );
}

function ExportRows({ manifest, exported }: { manifest: Manifest; exported: PlannedExport }) {
  const { instance, via, path } = exported;
  const url = useRun(({ live }) => live?.exports.find((each) => each.instance === instance)?.url);
  return (
    <>
      <tr className="continued">
        <th scope="row">REST clients</th>
        <td>{instance}</td>
        <td>as their tokens say</td>
        {path.length > 1 ? (
          <Checker manifest={manifest} way={{ kind: "network", path }} />
        ) : (
          <td>the node {via}</td>
        )}
      </tr>
      <tr>
        <td colSpan={4}>
          {url ? (
            <div className="row">
              <code className="clipped" title="POST to this, then a slash and a procedure's name">
                {url}
              </code>
              <CopyButton label={`Copy the URL of ${instance}`} text={url} />
              <a
                className="link"
                href={new URL("/openapi.json", url).href}
                target="_blank"
                rel="noreferrer"
              >
                OpenAPI
              </a>
            </div>
          ) : (
            <span className="caption">
              Through {via}. Its URL shows here while the cluster is live.
            </span>
          )}
          <ClientLinks instance={instance} />
        </td>
      </tr>
    </>
  );
}

/** The manifest's whole policy. */
export function Callers() {
  const plan = useProject(({ project }) => project.plan);
  const manifest = useProject(({ model }) => model.manifest);
  if (!plan) {
    return <p className="muted">Who can call what shows once the project has no errors.</p>;
  }
  return (
    <>
      <table aria-label="Who can call what">
        <TableHead headings={["Caller", "Service", "May call", "Checked by"]} />
        <tbody>
          {plan.bindings.map((binding) => (
            <WireRow key={`${binding.client} ${binding.slot}`} {...{ plan, manifest, binding }} />
          ))}
          {plan.exports.map((exported, index) => (
            <ExportRows key={index} {...{ manifest, exported }} />
          ))}
          <tr>
            <th scope="row">The owner</th>
            <td>any</td>
            <td>everything</td>
            <td>each node</td>
          </tr>
        </tbody>
      </table>
      <p className="caption">Any other call between groups is refused.</p>
    </>
  );
}
