import { missingProcedures } from "@ambience/language-service";
import { useMemo } from "react";
import { nameOf } from "../../files/paths.ts";
import { useProject } from "../../project/project.ts";
import { atMost } from "../../wording.ts";
import { applyFix } from "./code-actions.ts";

const maxOffers = 3;

/** Under a lidl file for every service, and under a service's own files for that one. */
export function ProcedureOffers({ path }: { path: string }) {
  const sources = useProject((state) => state.sources);
  const services = useProject(({ project }) => project.services);
  const offers = useMemo(() => {
    const concerned = services.filter(
      ({ folder }) => path.endsWith(".lidl") || path.startsWith(`${folder}/`),
    );
    return missingProcedures(sources, concerned).slice(0, maxOffers);
  }, [sources, services, path]);
  return (
    <div role="status" aria-label="Missing procedures">
      {offers.map(({ service, procedures, path: source, edit }) => {
        const names = atMost(
          3,
          procedures.map(({ name }) => name),
        ).join(", ");
        const title = `Add to ${nameOf(source)}`;
        return (
          <p key={service.name} className="editor-offer">
            <span className="spacer">
              <b>{service.name}</b> has no C++ for <code>{names}</code>
            </span>
            <button
              type="button"
              className="button small"
              onClick={() => applyFix({ title, edit: { changes: { [source]: [edit] } } })}
            >
              {title}
            </button>
          </p>
        );
      })}
    </div>
  );
}
