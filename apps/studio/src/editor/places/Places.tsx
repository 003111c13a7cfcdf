import { ListTree } from "lucide-react";
import type { DocumentSymbol } from "vscode-languageserver-types";
import { isReadOnly, useProject } from "../../project/project.ts";
import { formatFile } from "../language/code-actions.ts";
import { fromProtocol, isLidlOrYaml, language } from "../language/in-page.ts";
import { type Place, PlaceList } from "./PlaceList.tsx";
import { hidePlaces, type Reference, showOutline, usePlaces } from "./state.ts";

function Outline({ path }: { path: string }) {
  useProject(({ files }) => files.get(path));
  const rows = (symbols: DocumentSymbol[] = [], depth = 0): Place[] =>
    symbols.flatMap(({ name, detail, selectionRange, children }) => [
      { path, at: fromProtocol(selectionRange.start), label: name, detail, depth },
      ...rows(children, depth + 1),
    ]);
  const empty = "Nothing is declared here, or an error hides it.";
  return <PlaceList title="Outline" places={rows(language().outline(path))} empty={empty} />;
}

const nameIn = ({ at, line }: Reference) => line.slice(at.start.column - 1, at.end.column - 1);

/** Enough of the line to know the place by, while the name stays in sight. */
const charactersBefore = 20;

function References({ references }: { references: Reference[] }) {
  const places = references.map((reference) => {
    const { file, start, end } = reference.at;
    const before = reference.line.slice(0, start.column - 1).trimStart();
    const label = (
      <>
        {before.length > charactersBefore ? `…${before.slice(-charactersBefore)}` : before}
        <mark>{nameIn(reference)}</mark>
        {reference.line.slice(end.column - 1)}
      </>
    );
    const detail = `${file.replace(/^(interfaces|services)\//, "")}:${start.line}`;
    return { path: file, at: start, label, detail };
  });
  return (
    <PlaceList title={`References to ${references.map(nameIn).find(Boolean)}`} places={places} />
  );
}

/** What stands under the editor: a list of places and, for lidl and YAML, a line of tools. */
export function Places({ path }: { path: string }) {
  const shown = usePlaces((state) => state.shown);
  const isOutlined = shown === "outline";
  const references = Array.isArray(shown) && <References references={shown} />;
  if (!isLidlOrYaml(path)) return references;
  return (
    <>
      {isOutlined ? <Outline path={path} /> : references}
      <div className="editor-note editor-tools">
        <button
          type="button"
          aria-expanded={isOutlined}
          onClick={isOutlined ? hidePlaces : showOutline}
        >
          <ListTree size={12} />
          Outline
        </button>
        {!isReadOnly() && (
          <button type="button" onClick={formatFile}>
            Format
          </button>
        )}
      </div>
    </>
  );
}
