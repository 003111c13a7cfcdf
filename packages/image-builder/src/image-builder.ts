import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { Keyring, PROJECT_KEY_BYTES } from "@ambience/caplets";
import { type Diagnostic, formatDiagnostic } from "@ambience/lidl-lang";
import type { PlannedNode } from "@ambience/manifest-model";
import type { SetupOptions } from "@ambience/toolchain";
import { all, BuildFailure, errorAt } from "./build-failure.ts";
import type { BuildRequest, BuildResult } from "./build-types.ts";
import { buildsDirectory, Cache } from "./cache.ts";
import { Compiler } from "./compile/compiler.ts";
import { Jobs } from "./compile/jobs.ts";
import { type KernelSources, readKernelSources, sharedSources } from "./compile/kernel-sources.ts";
import { Malformed } from "./formats/malformed.ts";
import { buildBoardImage } from "./images/board/image.ts";
import { buildSlottedImage } from "./images/board/slotted-image.ts";
import type { NodeBuild } from "./images/node-parts.ts";
import { buildWasmImage } from "./images/wasm/image.ts";
import { buildLinuxImage } from "./images/x86-64/linux-image.ts";
import { buildVmImage } from "./images/x86-64/vm-image.ts";
import { type BuildLimits, defaultLimits } from "./limits.ts";
import { removeStaleFiles, unwrittenImage, writeImage } from "./output.ts";
import { type QueueOptions, Workshop } from "./queue/workshop.ts";
import { openRunner } from "./runners/open-runner.ts";

export interface BuilderOptions extends SetupOptions, QueueOptions {
  /** One of `runnerNames`. By default direct if this machine allows, else container. */
  runner?: string;
  /** By default `builds` in the user's cache. */
  cacheDirectory?: string;
  limits?: BuildLimits;
}

const CLOSED = "The builder is closed.";

/** Makes one image for each node of a plan. Builds may overlap, and share the machine's cores. */
export class ImageBuilder {
  readonly #workshop: Workshop;
  readonly #kernel: KernelSources;
  readonly #sharedKernel: KernelSources;
  /** The open builds, and what cancels each. */
  readonly #builds = new Map<AbortController, Promise<unknown>>();
  #isClosed = false;

  /** Installs the toolchain if it is missing, or throws a `SetupError`. */
  static async open(options: BuilderOptions = {}): Promise<ImageBuilder> {
    const limits = options.limits ?? defaultLimits;
    const directory = options.cacheDirectory ?? buildsDirectory();
    const cache = new Cache(directory, limits.cacheBytes);
    const [runner] = await Promise.all([
      openRunner({ ...options, name: options.runner, cacheDirectory: cache.directory }),
      cache.prune(),
    ]);
    const kernel = readKernelSources();
    return new ImageBuilder(await Workshop.open(runner, cache, limits, options), kernel);
  }

  private constructor(workshop: Workshop, kernel: KernelSources) {
    this.#workshop = workshop;
    this.#kernel = kernel;
    this.#sharedKernel = sharedSources(kernel);
  }

  /** Cancels the open builds, and leaves the queue. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const build of this.#builds.keys()) build.abort(new Error(CLOSED));
    await Promise.allSettled(this.#builds.values());
    await this.#workshop.close();
  }

  /** A build that fails changes no output. One that is cancelled rejects with the signal's reason. */
  async build(request: BuildRequest): Promise<BuildResult> {
    if (this.#isClosed) throw new Error(CLOSED);
    request.signal?.throwIfAborted();
    const cancel = new AbortController();
    const { signal } = cancel;
    // Each of the build's jobs listens.
    setMaxListeners(0, signal);
    const forward = () => cancel.abort(request.signal?.reason);
    request.signal?.addEventListener("abort", forward);
    const jobs = new Jobs(this.#workshop, { ...request, signal });
    const building = this.#build({ ...request, signal }, jobs);
    this.#builds.set(cancel, building);
    try {
      return await building;
    } finally {
      this.#builds.delete(cancel);
      request.signal?.removeEventListener("abort", forward);
      jobs.close();
    }
  }

  async #build(request: BuildRequest, jobs: Jobs): Promise<BuildResult> {
    const { plan, files, outputDirectory, sim, signal, revoked = [] } = request;
    const projectKey = request.projectKey ?? randomBytes(PROJECT_KEY_BYTES);
    const keyring = sim ? undefined : new Keyring(projectKey);
    const copy = {
      title: "Copying the kernel",
      files: this.#sharedKernel,
      reads: [],
      steps: [],
    };
    const kernel = await jobs.make(copy);
    const warnings: Diagnostic[] = [];
    const warn = (more: Diagnostic[]) => warnings.push(...more);

    const buildNode = async (node: PlannedNode) => {
      const port = sim ? ({ cpu: "wasm32" } as const) : node.platform.port;
      const board = port.cpu === "cortex-m4" ? port : undefined;
      const compiler = new Compiler(jobs, port, kernel, this.#kernel);
      const build: NodeBuild = {
        plan,
        files,
        earlierFiles: request.earlierFiles,
        node,
        compiler,
        board,
        projectKey,
        keyring,
        revoked,
        replaceable: request.replaceable ?? false,
        warn,
      };
      return { build, linked: await buildImage(build).catch(blame(node)) };
    };
    try {
      const nodes = plan.nodes.filter(({ name }) => request.nodes?.includes(name) ?? true);
      const built = await all(nodes.map(buildNode));
      signal?.throwIfAborted();
      if (outputDirectory !== undefined) await removeStaleFiles(outputDirectory, plan);
      const images = await all(
        built.map(async ({ build, linked }) =>
          outputDirectory === undefined
            ? unwrittenImage(build, linked)
            : writeImage(outputDirectory, build, linked),
        ),
      );
      return { ok: true, images, keyring, diagnostics: distinct(warnings) };
    } catch (error) {
      if (!(error instanceof BuildFailure)) throw error;
      return { ok: false, diagnostics: distinct([...error.diagnostics, ...warnings]) };
    }
  }
}

function buildImage(build: NodeBuild) {
  if (build.compiler.system === "linux") return buildLinuxImage(build);
  if (build.compiler.system === "vm") return buildVmImage(build);
  const { board, node } = build;
  const chip = node.platform.memory;
  if (!board || !chip) return buildWasmImage(build);
  return node.updates ? buildSlottedImage(build, chip, board) : buildBoardImage(build, chip);
}

const blame = (node: PlannedNode) => (error: unknown) => {
  if (!(error instanceof Malformed)) throw error;
  const message = `a program of '${node.name}' cannot be made an image: ${error.message}`;
  const hint = "look at its services' assembly, `section` attributes and alignments";
  throw new BuildFailure([errorAt(node.location, "malformed-program", message, hint)]);
};

/** A service that is on several nodes has its problems once. */
function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((each) => [formatDiagnostic(each), each])).values()];
}
