import { randomUUID } from "node:crypto";
import { Turns } from "@ambience/basics";
import type { BuildProgress, ImageBuilder } from "@ambience/image-builder";
import { defaultDeployment } from "@ambience/manifest-model";
import {
  buildRollout,
  type Design,
  type Notice,
  type Rollout,
  type RolloutRequest,
  runningImage,
} from "@ambience/rollout";
import type { PreviewEvent, PreviewRequest } from "@ambience/studio-api";
import { checkProject, type ProjectFolder } from "../../project/index.ts";
import { Refusal } from "../../refusal.ts";
import type { HubContext } from "../context.ts";
import { hubLimits } from "../limits.ts";
import type { Draft, Image, Release } from "../records/releases.ts";
import { blockersOf, driftNotices, placementProblems, reachOf, returnNotices } from "./blockers.ts";

/** All that a preview showed, ready to start. Nothing of it is on the disk yet. */
export interface Prepared {
  /** It becomes the id of the rollout's journal. */
  id: string;
  from: Release | undefined;
  draft: Draft;
  /** Then the draft is a release that is kept. */
  isReturn: boolean;
  rollout: Rollout;
  bridges: Image[];
  isEmpty: boolean;
  /** Whether another rollout, or another choice of agents, has outdated it. */
  isStale(): boolean;
}

type Build = RolloutRequest<Image>["build"];
type Running = Design & { release: Release; images: Image[] };

/** Builds what a rollout would do, and keeps the latest few until one is started. */
export class Previews {
  readonly #hub: HubContext;
  readonly #folder: ProjectFolder;
  readonly #runner: string | undefined;
  readonly #prepared = new Map<string, Prepared>();
  readonly #turns = new Turns();
  readonly #startedAt = Date.now();
  #builder: ImageBuilder | undefined;
  #waiting = 0;

  constructor(hub: HubContext, folder: ProjectFolder, runner: string | undefined) {
    this.#hub = hub;
    this.#folder = folder;
    this.#runner = runner;
  }

  /** Throws at once if too many wait. Any later failure is an event. */
  make(request: PreviewRequest, onEvent: (event: PreviewEvent) => void, hangUp: AbortSignal) {
    if (this.#waiting >= hubLimits.previews) {
      throw new Refusal(429, `${hubLimits.previews} previews are waiting already. Try again soon.`);
    }
    this.#waiting++;
    const onProgress = (progress: BuildProgress) => onEvent({ type: "progress", ...progress });
    return this.#turns
      .take(() => this.#prepare(request, onProgress, hangUp))
      .then(onEvent, ({ message }: Error) => onEvent({ type: "failed", diagnostics: [], message }))
      .finally(() => this.#waiting--);
  }

  find(id: string): Prepared {
    const found = this.#prepared.get(id);
    if (found && !found.isStale()) return found;
    throw new Refusal(
      409,
      "That preview is out of date: the hub, its agents or its releases have changed. Look at a new one.",
    );
  }

  async close(): Promise<void> {
    await this.#builder?.close();
  }

  async #prepare(
    request: PreviewRequest,
    onProgress: (progress: BuildProgress) => void,
    signal: AbortSignal,
  ): Promise<PreviewEvent> {
    signal.throwIfAborted();
    const { records } = this.#hub;
    const { current } = records.ledger.value;
    const lastRun = records.last?.journal;
    const build = this.#build.bind(this, onProgress, signal);
    const earlier = "release" in request ? await this.#open(request.release, build) : undefined;
    const named = "deployment" in request ? request.deployment : undefined;
    const { deployment = defaultDeployment } =
      earlier?.release ?? records.sound.get(current ?? 0) ?? {};
    const drawn = earlier
      ? { ...earlier, deployment, diagnostics: [] }
      : await checkProject(this.#folder, named ?? deployment);
    const { plan, files } = drawn;
    if (!plan) return { type: "failed", diagnostics: drawn.diagnostics };

    const { running, notices } = await this.#openCurrent(build);
    await this.#awaitAgents(signal);
    const reachNow = () => reachOf(records, running ? [running.plan, plan] : [plan]);
    const reach = reachNow();
    const built = await buildRollout({
      ...reach,
      from: running && {
        ...running,
        images: new Map(running.images.map((image) => [image.node, runningImage(image)])),
      },
      to: { plan, files },
      // Going back gives the nodes the very images that were signed.
      build: async (source) =>
        earlier && !source.nodes
          ? { ok: true, images: earlier.images, diagnostics: [] }
          : build(source),
    });
    if (!built.ok) return { type: "failed", diagnostics: built.diagnostics };

    const { preview } = built.rollout;
    preview.notices.unshift(...notices, ...driftNotices(records));
    const number = earlier?.release.number ?? this.#nextNumber();
    if (number !== current) preview.notices.unshift(...returnNotices(records, number));
    const isEmpty =
      running !== undefined &&
      (!earlier || number === current) &&
      preview.notices.length + preview.waves.length === 0;
    const id = randomUUID();
    this.#keep({
      id,
      from: running?.release,
      draft: { number, deployment: drawn.deployment, plan, files, images: built.release },
      isReturn: earlier !== undefined,
      rollout: built.rollout,
      bridges: built.bridges,
      isEmpty,
      isStale: () =>
        records.last?.journal.id !== lastRun?.id ||
        records.ledger.value.current !== current ||
        JSON.stringify(reachNow()) !== JSON.stringify(reach),
    });
    const warnings = placementProblems(records, plan).filter((each) => each.severity !== "error");
    return {
      type: "preview",
      id,
      from: running?.release.number,
      to: number,
      deployment: drawn.deployment,
      preview,
      isEmpty,
      blockers: blockersOf(records, plan, preview),
      diagnostics: [...drawn.diagnostics, ...warnings, ...built.diagnostics],
    };
  }

  #keep(prepared: Prepared): void {
    const [oldest = ""] = this.#prepared.set(prepared.id, prepared).keys();
    if (this.#prepared.size > hubLimits.previews) this.#prepared.delete(oldest);
  }

  /** An agent that is ahead of the records runs a release whose number must not be used again. */
  #nextNumber(): number {
    const { ledger, hearing } = this.#hub.records;
    const heard = [...hearing.nodes.values()].map(({ report }) => report.reached?.release ?? 0);
    return Math.max(ledger.value.lastNumber, ...heard.filter((number) => number < 2 ** 31)) + 1;
  }

  /** A hub that has just started gives its agents the time to find it. */
  async #awaitAgents(signal: AbortSignal): Promise<void> {
    const { records, news } = this.#hub;
    const areAllBack = () =>
      records.roster.value.agents.every(({ id }) => records.hearing.greeted.has(id));
    await news.until(areAllBack, this.#startedAt + hubLimits.awayMillis - Date.now(), signal);
  }

  /** Damage that cannot be mended must not bar every later rollout. */
  async #openCurrent(build: Build): Promise<{ running?: Running; notices: Notice[] }> {
    const { current } = this.#hub.records.ledger.value;
    try {
      return { running: current ? await this.#open(current, build) : undefined, notices: [] };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const text = `${error.message} Without it, this is rolled out as a first release: nothing is bridged, and if it fails, every node is stopped.`;
      return { notices: [{ kind: "calls-may-fail", text, nodes: [], instances: [] }] };
    }
  }

  /** A damaged image is built again from the release's texts, which may give the same bytes. */
  async #open(number: number, build: Build): Promise<Running> {
    const { records } = this.#hub;
    const release = await records.release(number);
    const design = await records.releases.designOf(release);
    const images = await records.releases.imagesOf(release).catch(async () => {
      const built = await build(design);
      if (built.ok) await records.releases.putImages(built.images);
      await records.check();
      return records.releases.imagesOf(release);
    });
    return { ...design, release, images };
  }

  async #build(
    onProgress: (progress: BuildProgress) => void,
    signal: AbortSignal,
    { plan, files, earlierFiles, nodes }: Parameters<Build>[0],
  ): ReturnType<Build> {
    this.#builder ??= await (await import("@ambience/image-builder")).ImageBuilder.open({
      runner: this.#runner,
      onProgress: (message) => onProgress({ message, done: 0, total: 1 }),
    });
    const { projectKey, revoked } = this.#hub.authority;
    const options = { sim: false, replaceable: true, projectKey, revoked, signal, onProgress };
    return this.#builder.build({ plan, files, earlierFiles, nodes, ...options });
  }
}
