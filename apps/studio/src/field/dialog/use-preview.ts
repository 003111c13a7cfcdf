import { messageOf } from "@ambience/basics";
import type { PreviewEvent } from "@ambience/studio-api";
import { useEffect, useState } from "react";
import { useProject } from "../../project/project.ts";
import { preview } from "../deploying.ts";
import { useField } from "../state.ts";

const starting: PreviewEvent = { type: "progress", message: "Building", done: 0, total: 0 };

/**
 * The preview of the drawing, or of an earlier release, and a way to ask again. It is made anew
 * when the text or the agents change, so that the button never deploys other than what it shows.
 */
export function usePreview(release: number | undefined): [PreviewEvent, retry: () => void] {
  const [state, setState] = useState(starting);
  const [attempt, setAttempt] = useState(0);
  const deployment = useProject((project) => project.deployment);
  const sources = useProject((project) => release === undefined && project.sources);
  const circumstances = useField(({ field: { current, agents } }) =>
    JSON.stringify([current, agents.map(({ nodes, isAway }) => [nodes, isAway])]),
  );

  useEffect(() => {
    const cancel = new AbortController();
    const show = (event: PreviewEvent) => cancel.signal.aborted || setState(event);
    show(starting);
    preview(release === undefined ? { deployment } : { release }, cancel.signal, show).then(
      show,
      (error) => show({ type: "failed", diagnostics: [], message: messageOf(error) }),
    );
    return () => cancel.abort();
  }, [release, deployment, sources, circumstances, attempt]);

  return [state, () => setAttempt(attempt + 1)];
}
