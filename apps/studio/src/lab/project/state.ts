// What the lab says of the open project.

import type { Me, NewLabProject, ProjectInLab } from "@ambience/studio-api";
import { create } from "zustand";
import { complain } from "../../shell/view.ts";
import { callLab, post } from "../api.ts";

/** The project's id, or a share's. */
const id = location.pathname.split("/")[2] ?? "";
export const projectRoute = `projects/${id}`;
/** Leads back here after entering. */
export const entrance = `/lab?next=${id}`;

export const useLab = create<ProjectInLab & { me: Me; isSharing: boolean }>(() => ({
  name: "",
  access: "link",
  me: { role: "visitor" },
  isSharing: false,
}));

export const fetchInLab = () => callLab<ProjectInLab>(projectRoute);

export function fork(): void {
  callLab<NewLabProject>(`${projectRoute}/forks`, post).then(
    ({ address }) => location.assign(address),
    complain,
  );
}
