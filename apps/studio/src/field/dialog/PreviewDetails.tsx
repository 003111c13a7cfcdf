import type { Preview } from "@ambience/rollout";
import { useProject } from "../../project/project.ts";
import { describeMethod } from "../wording.ts";
import { Remark, Table } from "./parts.tsx";

/** What a rollout will do. The warnings come first, where they cannot be scrolled past unread. */
export function PreviewDetails({ preview }: { preview: Preview }) {
  const { nodes, notices, waves } = preview;
  const drawn = useProject(({ model }) => model.manifest.nodes);
  const platformOf = (node: string) => drawn.find(({ name }) => name === node)?.platform;
  const changes = notices.filter(({ kind }) => kind === "change");
  const warnings = notices.filter(({ kind }) => kind !== "change");
  const unchanged = nodes.filter(({ method }) => method === "none").map(({ node }) => node);
  return (
    <>
      {warnings.length > 0 && (
        <Remark tone="warning">
          <ul aria-label="Warnings">
            {warnings.map(({ text }) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </Remark>
      )}
      <Table label="Changes" headings={["What changes"]}>
        {changes.map(({ text }) => (
          <tr key={text}>
            <td>{text}</td>
          </tr>
        ))}
      </Table>
      <Table label="Nodes" headings={["Node", "How it changes"]}>
        {nodes
          .filter(({ method }) => method !== "none")
          .map((each) => (
            <tr key={each.node}>
              <th scope="row">{each.node}</th>
              <td>{describeMethod(each, platformOf(each.node))}</td>
            </tr>
          ))}
      </Table>
      {unchanged.length > 0 && <p className="muted">Unchanged: {unchanged.join(", ")}.</p>}
      {waves.length > 1 && (
        <Table label="Waves" headings={["Wave", "What it does"]}>
          {waves.map(({ text }, wave) => (
            <tr key={wave}>
              <th scope="row">{wave + 1}</th>
              <td>{text}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
