import type { ProjectSnapshot } from "@ambience/studio-api";
import { useCalls } from "../call/calls.ts";
import { scrollTo } from "../canvas/scene.ts";
import { useProject } from "../project/project.ts";
import { venue } from "../project/venue.ts";
import { useRun } from "../run/state.ts";
import { openFile } from "./view.ts";

/** A seat opens live, on its own node and on the code of its first service. */
export function takePlace({ isInLab, seat }: ProjectSnapshot): void {
  Object.assign(venue, { isInLab, seat });
  if (!seat) return;
  useRun.setState({ mode: "live" });
  scrollTo([{ kind: "node", name: seat.node }]);
  const { project, files } = useProject.getState();
  const own = project.plan?.instances.find(({ node, device }) => node === seat.node && !device);
  useCalls.setState({ instance: own?.name });
  const isCode = (path: string) =>
    path.startsWith(`services/${own?.service}/`) && path.endsWith(".cpp");
  const code = [...files.keys()].find(isCode);
  if (code) openFile(code);
}
