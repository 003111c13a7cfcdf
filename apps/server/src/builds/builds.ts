import { counted, Turns } from "@ambience/basics";
import type { Keyring } from "@ambience/caplets";
import type { BuiltImage, ImageBuilder } from "@ambience/image-builder";
import { type Diagnostic, hasErrors } from "@ambience/lidl-lang";
import type { Plan } from "@ambience/manifest-model";
import type { BuildEvent, BuildRequest, GeneratedFile } from "@ambience/studio-api";
import {
  checkProject,
  listRevoked,
  makeStateFolder,
  outputFolderName,
  type ProjectFolder,
  projectKey,
  stateFolder,
} from "../project/index.ts";
import { Refusal } from "../refusal.ts";
import type { Tenancy } from "../tenancy.ts";
import { readGenerated } from "./generated.ts";
import { ImageStore } from "./image-store.ts";
import { KeptOutputs } from "./kept-outputs.ts";

const maxOpenBuilds = 8;

export interface BuildOrder extends BuildRequest {
  signal: AbortSignal;
  /** Hears of progress, and last of all `built` or `failed`. */
  onEvent(event: BuildEvent): void;
  /** Finds more faults in the plan, before any time is spent on it. */
  check?: (plan: Plan) => Diagnostic[];
}

export interface Built {
  plan: Plan;
  images: BuiltImage[];
  keyring: Keyring | undefined;
}

/** Builds a project's saved files, and keeps the images for download. */
export class Builds {
  readonly images = new ImageStore();
  readonly #folder: ProjectFolder;
  readonly #deployment: string;
  readonly #runner: string | undefined;
  /** Builds that write the same folder take turns. Variants write none, and hold up no edit. */
  readonly #turns = { sim: new Turns(), real: new Turns(), variant: new Turns() };
  readonly #orders = new Set<BuildOrder>();
  #builder: Promise<ImageBuilder> | undefined;
  readonly #lab: Tenancy | undefined;
  readonly #kept = { sim: new KeptOutputs(), real: new KeptOutputs() };

  constructor(folder: ProjectFolder, deployment: string, runner?: string, lab?: Tenancy) {
    this.#folder = folder;
    this.#deployment = deployment;
    this.#runner = runner;
    this.#lab = lab;
    this.#builder = lab && Promise.resolve(lab.builder);
  }

  /** The project's folder. */
  get root(): string {
    return this.#folder.root;
  }

  /** Throws at once if too many builds wait. Any later failure is an event, and gives undefined. */
  run(order: BuildOrder): Promise<Built | undefined> {
    if (this.#lab?.isReadOnly && !order.sim && !order.variant) {
      throw new Refusal(403, "A real image holds the owner's keys. Fork the project to build one.");
    }
    if ([...this.#orders].filter(({ signal }) => !signal.aborted).length >= maxOpenBuilds) {
      throw new Refusal(429, `${maxOpenBuilds} builds are waiting already. Try again soon.`);
    }
    this.#orders.add(order);
    this.#tellPlaces();
    return this.#turnsOf(order)
      .take(() => this.#build(order))
      .catch(({ message }: Error) => {
        order.onEvent({ type: "failed", diagnostics: [], message });
        return undefined;
      })
      .finally(() => {
        this.#orders.delete(order);
        this.#tellPlaces();
      });
  }

  /** Resolves once the builds that were asked for have ended, and write nothing more. */
  async settled(): Promise<void> {
    await Promise.all(Object.values(this.#turns).map((turns) => turns.take(async () => {})));
  }

  generated(sim: boolean): Promise<GeneratedFile[]> {
    if (this.#lab) return this.#kept[sim ? "sim" : "real"].generated(sim);
    return this.#turnsOf({ sim }).take(async () =>
      readGenerated(await stateFolder(this.#folder.root, outputFolderName(sim))),
    );
  }

  /** A cancelled build gives way in a moment, so it is not counted. */
  #tellPlaces(): void {
    const open = [...this.#orders].filter(({ signal }) => !signal.aborted);
    for (const [index, order] of open.entries()) {
      const ahead = open
        .slice(0, index)
        .filter((other) => this.#turnsOf(other) === this.#turnsOf(order)).length;
      if (ahead === 0) continue;
      const message = `Waiting behind ${counted(ahead, "other build")}`;
      order.onEvent({ type: "progress", message, done: 0, total: 1 });
    }
  }

  #turnsOf({ sim, variant }: BuildRequest): Turns {
    if (variant) return this.#turns.variant;
    return this.#turns[sim ? "sim" : "real"];
  }

  async #build(order: BuildOrder): Promise<Built | undefined> {
    const { sim, variant, signal, onEvent, check, deployment = this.#deployment } = order;
    signal.throwIfAborted();
    const hasKeys = !sim && !variant;
    const terms = hasKeys ? this.#lab?.seatTerms() : undefined;
    const nodes = order.nodes ?? terms?.nodes;
    const anothers = terms && nodes?.find((node) => !terms.nodes.includes(node));
    if (anothers !== undefined) throw new Error(`${JSON.stringify(anothers)} is not on your seat.`);
    const seated = await terms?.check(this.#folder);
    const { plan, files, diagnostics } =
      seated ?? (await checkProject(this.#folder, deployment, variant, this.#lab?.tenant));
    const found = [...((plan && check?.(plan)) ?? []), ...(seated?.warnings ?? [])];
    if (!plan || hasErrors(found)) {
      onEvent({ type: "failed", diagnostics: [...diagnostics, ...found] });
      return undefined;
    }
    const unknown = nodes?.find((node) => !plan.nodes.some(({ name }) => name === node));
    if (unknown !== undefined) throw new Error(`There is no node ${JSON.stringify(unknown)}.`);

    const { root } = this.#folder;
    const outputDirectory =
      variant || this.#lab ? undefined : await makeStateFolder(root, outputFolderName(sim));
    const builder = await this.#openBuilder();
    const result = await builder.build({
      plan,
      files,
      outputDirectory,
      sim,
      projectKey: hasKeys ? (terms?.key ?? (await projectKey(root))) : undefined,
      revoked: hasKeys ? await listRevoked(root) : undefined,
      nodes,
      signal,
      tenant: this.#lab?.tenant,
      onProgress: (progress) => onEvent({ type: "progress", ...progress }),
    });
    if (!result.ok) {
      onEvent({ type: "failed", diagnostics: result.diagnostics });
      return undefined;
    }
    const kept = this.#lab && !variant ? this.#kept[sim ? "sim" : "real"] : undefined;
    const images = (kept?.keep(plan, result.images) ?? result.images).map((image) =>
      this.images.add(image),
    );
    onEvent({ type: "built", plan, images, diagnostics: [...found, ...result.diagnostics] });
    return { plan, images: result.images, keyring: result.keyring };
  }

  /** The first build installs the compiler. If that fails, the next tries again. */
  #openBuilder(): Promise<ImageBuilder> {
    const onProgress = (message: string) => {
      for (const order of this.#orders) {
        order.onEvent({ type: "progress", message, done: 0, total: 1 });
      }
    };
    // Loaded here, so that the first page does not wait for it.
    this.#builder ??= import("@ambience/image-builder")
      .then((loaded) => loaded.ImageBuilder.open({ runner: this.#runner, onProgress }))
      .catch((error) => {
        this.#builder = undefined;
        throw error;
      });
    return this.#builder;
  }
}
