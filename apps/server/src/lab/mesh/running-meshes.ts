import { Refusal } from "../../refusal.ts";
import type { Lab } from "../lab.ts";
import type { Drawing } from "./drawing.ts";
import { RunningMesh } from "./running-mesh.ts";
import type { Mesh } from "./store.ts";

/** The meshes that have a process, of which a lab allows only so many. */
export class RunningMeshes {
  readonly #settings: Lab["settings"];
  readonly #byClass = new Map<string, RunningMesh>();
  /** Those that are starting too. */
  readonly #alive = new Set<RunningMesh>();

  constructor(settings: Lab["settings"]) {
    this.#settings = settings;
  }

  of(classId: string): RunningMesh | undefined {
    return this.#byClass.get(classId);
  }

  /** It runs beside the class's present one, until it is adopted. */
  start({ classId, key }: Mesh, drawing: Drawing): RunningMesh {
    const { builder, limits } = this.#settings;
    const most = limits.live.meshes;
    const others = [...this.#alive].filter((each) => each !== this.of(classId));
    if (others.length >= most) {
      throw new Refusal(429, `The lab runs ${most} class meshes already. Stop one first.`);
    }
    const running = new RunningMesh({
      drawing,
      key: Buffer.from(key, "hex"),
      builder,
      tenant: `mesh ${classId}`,
      limits: limits.live,
    });
    this.#alive.add(running);
    running.signal.addEventListener("abort", () => {
      this.#alive.delete(running);
      if (this.of(classId) === running) this.#byClass.delete(classId);
    });
    return running;
  }

  adopt(classId: string, running: RunningMesh): void {
    this.#byClass.set(classId, running);
  }

  /** After a restart of the server, or a rest, the first tab to come starts it again. */
  wake(mesh: Mesh, drawing: Drawing): RunningMesh {
    const current = this.of(mesh.classId);
    const running = current && !current.signal.aborted ? current : this.start(mesh, drawing);
    this.adopt(mesh.classId, running);
    return running;
  }

  async stopAll(why: string): Promise<void> {
    await Promise.all([...this.#alive].map((each) => each.stop(why)));
  }
}
