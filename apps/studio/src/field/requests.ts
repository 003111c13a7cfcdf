// The page's side of the routes under /api/field.

import type {
  Enrolment,
  FieldLogLine,
  PreviewEvent,
  PreviewRequest,
  ReleaseDetail,
  RolloutStatus,
} from "@ambience/studio-api";
import { addressOf, type BuildProgress, json, outcomeOf, request } from "../server.ts";

const ask = (route: string, init?: RequestInit) => request(`/api/field/${route}`, init);

export async function fetchRelease(release: number): Promise<ReleaseDetail> {
  return (await ask(`releases/${release}`)).json();
}

export function imageAddress(release: number, file: string): string {
  return addressOf(`/api/field/releases/${release}/images/${encodeURIComponent(file)}`);
}

export async function fetchLogs(node: string): Promise<FieldLogLine[]> {
  return (await ask(`logs?${new URLSearchParams({ node })}`)).json();
}

export async function makeEnrolment(nodes: string[]): Promise<Enrolment> {
  return (await ask("enrolments", json("POST", { nodes }))).json();
}

export async function giveNodes(agent: string, nodes: string[]): Promise<void> {
  await ask(`agents/${encodeURIComponent(agent)}/nodes`, json("POST", { nodes }));
}

export async function removeAgent(agent: string): Promise<void> {
  await ask(`agents/${encodeURIComponent(agent)}`, { method: "DELETE" });
}

export async function buildPreview(
  what: PreviewRequest,
  signal: AbortSignal,
  onProgress: (progress: BuildProgress) => void,
): Promise<Exclude<PreviewEvent, { type: "progress" }>> {
  return outcomeOf(await ask("previews", { ...json("POST", what), signal }), onProgress);
}

export async function startRollout(preview: string, settleMicros: number): Promise<RolloutStatus> {
  return (await ask("rollouts", json("POST", { preview, settleMicros }))).json();
}

export async function cancelRollout(): Promise<void> {
  await ask("rollouts/cancel", json("POST", {}));
}
