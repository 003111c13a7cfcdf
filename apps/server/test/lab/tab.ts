import type { Value } from "@ambience/lidl-lang";
import type { LiveEvent } from "@ambience/studio-api";
import { expect } from "vitest";
import { SeatLink } from "../../../studio/src/run/worker/live/seat-link.ts";
import { liveOn, runTab } from "../support/live-tab.ts";
import type { Client } from "./support.ts";

export async function goLive(client: Client, project: string, query = "start=key") {
  return liveOn(await client.connect<LiveEvent>(`/projects/${project}/api/live?${query}`));
}

/** Its `call` goes as the owner where it has the node's key, and otherwise as from a seat. */
export async function openTab(client: Client, project: string, query?: string) {
  const tab = await runTab(
    await goLive(client, project, query),
    (sha256) => client.send("GET", `/projects/${project}/api/images/${sha256}`),
    new URL(client.url).origin,
  );
  const { keys, owner } = tab;
  const { plan } = tab.built;
  const seat = new SeatLink(tab.send);
  tab.listen((message) => message.type === "answer" && seat.noteAnswer(message));

  async function call(what: string, values: Record<string, Value>, withinMicros?: number) {
    const [instance = "", procedure = ""] = what.split(".");
    const request = { instance, procedure, with: values, withinMicros };
    const home = plan.instances.find(({ name }) => name === instance)?.node ?? "";
    if (keys.has(home)) await owner.status(home);
    const outcome = await (keys.has(home) ? owner.call(request) : seat.call(plan, request));
    return outcome.ok ? outcome.value : `error: ${outcome.error}`;
  }
  return { ...tab, call };
}

export async function edit(
  client: Client,
  project: string,
  path: string,
  from: string | RegExp,
  to: string,
) {
  const text = (await textOf(client, project, path)) ?? "";
  expect(text).toMatch(from);
  await client.write(project, path, text.replace(from, to));
}

export async function textOf(client: Client, project: string, path: string) {
  return (await client.snapshot(project)).files.find((file) => file.path === path)?.text;
}
