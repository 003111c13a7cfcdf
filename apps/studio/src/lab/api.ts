// The page's side of the lab's routes, which lie at the server's root whatever page asks.

import type { Desk, Me, NewLabProject } from "@ambience/studio-api";
import { requestAt } from "../server.ts";

export const labAddress = (route: string) => `/api/lab/${route}`;
export const projectPage = (id: string) => `/projects/${encodeURIComponent(id)}/`;
export const classPage = (id: string) => `/lab?${new URLSearchParams({ class: id })}`;
export const deskPage = "/lab";

export const post = { method: "POST" };
export const deletion = { method: "DELETE" };

export const requestLab = (route: string, init?: RequestInit) => requestAt(labAddress(route), init);

export async function callLab<Answer>(route: string, init?: RequestInit): Promise<Answer> {
  return (await requestLab(route, init)).json();
}

export const fetchMe = () => callLab<Me>("me");
export const fetchDesk = () => callLab<Desk>("desk");

/** Goes to one's project for the lesson, which is made if need be. */
export async function openLesson(id: string): Promise<void> {
  const { address } = await callLab<NewLabProject>(`lessons/${encodeURIComponent(id)}/start`, post);
  location.assign(address);
}
