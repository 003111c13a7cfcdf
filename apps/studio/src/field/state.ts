// What the hub says of the field, and how that compares with the drawing.

import type { Design } from "@ambience/rollout";
import type { FieldState, NodeStatus } from "@ambience/studio-api";
import { create } from "zustand";
import { clockShowing } from "../clock.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { venue } from "../project/venue.ts";
import { followSocket } from "../server.ts";
import { fetchRelease } from "./requests.ts";
import {
  type Comparisons,
  compare,
  type Likeness,
  likenessOf,
  releaseOf,
  type Standing,
  standingOf,
} from "./standing.ts";

export interface KnownField {
  field: FieldState;
  /** Its nodes, by name. */
  statuses: ReadonlyMap<string, NodeStatus>;
  /** Whether `field` is up to date, which it is while the studio's server can be reached. */
  isFresh: boolean;
  /** On the hub's clock, which need not agree with the browser's. */
  now: number;
  /** Of the releases that nodes run. */
  designs: ReadonlyMap<number, Design>;
  comparisons: Comparisons;
}

const tickMillis = 5000;
/** Comparing costs as much again as checking an edit, so it waits for a pause in the typing. */
const pauseMillis = 120;

export const useField = create<KnownField>(() => ({
  field: { now: 0, problems: [], agents: [], releases: [], nodes: [] },
  statuses: new Map(),
  isFresh: false,
  now: 0,
  designs: new Map(),
  comparisons: new Map(),
}));

export const canDeploy = () => !isReadOnly() && !venue.isInLab;

// These serve as selectors of `useField`.

export const isDeployed = ({ statuses } = useField.getState()) => statuses.size > 0;

export const isWatched = ({ field, isFresh }: KnownField) => isFresh && field.hub !== undefined;

export function likenessIn({ field, statuses, comparisons }: KnownField, node: string): Likeness {
  return likenessOf(field, statuses.get(node), comparisons);
}

/** As it was deployed, whatever the drawing says now. */
export function sleepMillisIn({ field, statuses, designs }: KnownField, node: string) {
  const status = statuses.get(node);
  const release = status && releaseOf(field, status);
  const plan = release === undefined ? undefined : designs.get(release)?.plan;
  const sleep = plan?.nodes.find(({ name }) => name === node)?.sleep;
  return sleep && sleep.everyMicros / 1000;
}

export function standingIn(known: KnownField, node: string): Standing {
  const sleeps = sleepMillisIn(known, node) !== undefined;
  const { statuses, now } = known;
  return standingOf(statuses.get(node), { now, isWatched: isWatched(known), sleeps });
}

function compareAgain(): void {
  const { project, sources } = useProject.getState();
  const drawn = project.plan && { plan: project.plan, files: sources };
  const designs = [...useField.getState().designs];
  const compared = drawn ? designs.map(([at, each]) => [at, compare(each, drawn)] as const) : [];
  useField.setState({ comparisons: new Map(compared) });
}

function releasesInUse(): Set<number> {
  const { field } = useField.getState();
  return new Set(field.nodes.flatMap((status) => releaseOf(field, status) ?? []));
}

const fetching = new Set<number>();

async function fetchDesign(release: number): Promise<void> {
  fetching.add(release);
  // If this fails, its nodes stay `unchecked` until the next word from the hub.
  const detail = await fetchRelease(release).catch(() => undefined);
  fetching.delete(release);
  if (!detail) return;
  const wanted = releasesInUse();
  const kept = [...useField.getState().designs].filter(([number]) => wanted.has(number));
  const design = { plan: detail.plan, files: new Map(detail.files) };
  useField.setState({ designs: new Map(kept).set(release, design) });
  compareAgain();
}

let hubClock = Date.now;

function receive(field: FieldState): void {
  hubClock = clockShowing(field.now);
  const statuses = new Map(field.nodes.map((status) => [status.node, status]));
  useField.setState({ field, statuses, isFresh: true, now: field.now });
  for (const release of releasesInUse()) {
    const isKnown = useField.getState().designs.has(release) || fetching.has(release);
    if (!isKnown) void fetchDesign(release);
  }
}

export function followField(): void {
  followSocket("/api/field/changes", {
    onMessage: receive,
    onLoss: () => useField.setState({ isFresh: false }),
  });
  setInterval(() => useField.setState({ now: hubClock() }), tickMillis);
  let pause: ReturnType<typeof setTimeout> | undefined;
  useProject.subscribe(({ sources }, before) => {
    if (sources === before.sources) return;
    clearTimeout(pause);
    pause = setTimeout(compareAgain, pauseMillis);
  });
}
