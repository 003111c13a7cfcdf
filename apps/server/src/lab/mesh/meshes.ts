import { randomBytes } from "node:crypto";
import { Turns } from "@ambience/basics";
import { PROJECT_KEY_BYTES } from "@ambience/caplets";
import type { ProjectFiles } from "@ambience/manifest-model";
import type { MeshState, Seat } from "@ambience/studio-api";
import { LRUCache } from "lru-cache";
import type { Stay, Venue, Wishes } from "../../live/venue.ts";
import { Refusal } from "../../refusal.ts";
import type { SeatTerms } from "../../tenancy.ts";
import type { Lab } from "../lab.ts";
import type { Person } from "../store/people.ts";
import type { Project } from "../store/projects.ts";
import { textsOf, updateCopy } from "./copies.ts";
import { type Drawing, drawingOf, termsOf } from "./drawing.ts";
import { OwnClusters } from "./own-clusters.ts";
import { RunningMeshes } from "./running-meshes.ts";
import { nodesOf, sideOfSeat } from "./seats.ts";
import { type Mesh, MeshStore, type Sitter } from "./store.ts";

const noMesh = () => new Refusal(404, "This class has no mesh.");

/** Each class's mesh: who sits where, and what runs. It also says where a project goes live. */
export class Meshes {
  readonly #lab: Lab;
  readonly #store: MeshStore;
  readonly #ownClusters: OwnClusters;
  readonly #running: RunningMeshes;
  /** These two are by class. */
  readonly #turns = new Map<string, Turns>();
  readonly #drawings = new LRUCache<string, Drawing>({ max: 50 });
  /** By the sitter's project, from before its build. */
  readonly #stays = new Map<string, Stay>();

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#store = new MeshStore(lab.db);
    this.#running = new RunningMeshes(lab.settings);
    this.#ownClusters = new OwnClusters(lab.settings.limits.live);
  }

  /** A student is told of no sitter but themselves. */
  stateFor(asker: Person, classId: string): MeshState {
    const mesh = this.#store.find(classId);
    if (!mesh) return {};
    const isTeacher = asker.classId === null;
    const sitters = this.#store.sittersOf(classId);
    const up = this.#running.of(classId)?.up ?? [];
    const seats = (this.#drawingOf(classId)?.seats ?? []).map((seat) => {
      const sitter = sitters.find(({ node }) => node === seat.node);
      const isTold = sitter && (isTeacher || sitter.personId === asker.id);
      return {
        ...seat,
        isTaken: sitter !== undefined,
        up: nodesOf(seat).filter((node) => up.includes(node)),
        ...(isTold && { sitter: { name: sitter.name, project: sitter.projectId } }),
      };
    });
    const project = (isTeacher && mesh.projectId) || undefined;
    return { mesh: { name: mesh.name, project, isRunning: mesh.isRunning === 1, seats } };
  }

  /** If the project cannot be a mesh, the one that runs is left alone. */
  start(classId: string, project: Project, seatCount: number | undefined): Promise<void> {
    return this.#inTurn(classId, async () => {
      const drawing = drawingOf(await textsOf(this.#lab, project), seatCount);
      const before = this.#store.find(classId);
      // The key stays, so that the boards need not be flashed again.
      const isSame = before?.projectId === project.id;
      const key = isSame ? before.key : randomBytes(PROJECT_KEY_BYTES).toString("hex");
      const mesh: Mesh = { classId, projectId: project.id, name: project.name, key, isRunning: 1 };
      const running = this.#running.start(mesh, drawing);
      await running.started;

      const earlier = this.#store.filesOf(classId);
      const why = "Your teacher has started the class mesh afresh. Reload the page to join it.";
      const halting = this.#halt(classId, why);
      this.#store.save(
        mesh,
        drawing.files,
        drawing.seats.map(({ node }) => node),
      );
      this.#drawings.set(classId, drawing);
      this.#running.adopt(classId, running);
      await halting;
      await this.#updateCopies(classId, earlier, drawing.files);
    });
  }

  stop(classId: string): Promise<void> {
    return this.#inTurn(classId, () => {
      if (!this.#store.find(classId)) throw noMesh();
      this.#store.noteStop(classId);
      return this.#halt(classId, "Your teacher has stopped the class mesh.");
    });
  }

  remove(classId: string): Promise<void> {
    return this.#inTurn(classId, () => {
      const halting = this.#halt(classId, "Your teacher has ended the class mesh.");
      this.#store.remove(classId);
      this.#drawings.delete(classId);
      return halting;
    });
  }

  /** A student who has sat in this mesh before brings the same project to the new seat. */
  takeSeat(student: Person, classId: string, wanted: string | undefined): Promise<void> {
    return this.#inTurn(classId, async () => {
      const [mesh, drawing] = [this.#store.find(classId), this.#drawingOf(classId)];
      if (!mesh || !drawing) throw noMesh();
      const sitters = this.#store.sittersOf(classId);
      const own = sitters.find(({ personId }) => personId === student.id);
      if (own?.node) {
        if (wanted === undefined || wanted === own.node) return;
        throw new Refusal(409, `You sit at ${own.node}. Give that up first.`);
      }
      const fitting = drawing.seats.filter(({ node }) => node === (wanted ?? node));
      if (fitting.length === 0) throw new Refusal(404, "The class mesh has no such seat.");
      const seat = fitting.find(({ node }) => !sitters.some((each) => each.node === node));
      if (!seat) {
        throw new Refusal(
          409,
          wanted ? `${wanted} is taken.` : "Every seat is taken. Ask your teacher for more.",
        );
      }
      const copy = {
        ownerId: student.id,
        name: `${mesh.name.slice(0, 50)} (my seat)`,
        lesson: null,
      };
      const projectId =
        own?.projectId ?? (await this.#lab.workspace.create(copy, drawing.files)).id;
      this.#store.seat({ personId: student.id, classId, projectId, node: seat.node });
      this.#lab.tellClassChanged(classId);
    });
  }

  freeSeat(classId: string, isMeant: (sitter: Sitter) => boolean): Promise<void> {
    return this.#inTurn(classId, async () => {
      const sitter = this.#store.sittersOf(classId).find(isMeant);
      if (!sitter) return;
      this.#store.seat({ ...sitter, node: null });
      const why = "This project no longer has a seat in the class mesh. Take one from your desk.";
      await this.#stays.get(sitter.projectId)?.end(why);
    });
  }

  termsFor(projectId: string): SeatTerms | undefined {
    const place = this.#placeOf(projectId);
    return place && termsOf(place.drawing, place.seat, Buffer.from(place.mesh.key, "hex"));
  }

  /** A seat's tab wishes for nothing: which nodes it has is the lab's to say. */
  venueFor({ id, ownerId }: Project, wishes: Wishes): Venue {
    const place = this.#placeOf(id);
    if (!place) return this.#ownClusters.venueFor(ownerId, wishes);
    const { mesh, drawing, seat } = place;
    return {
      bytesPerSecond: this.#lab.settings.limits.live.bytesPerSecond,
      outlastsServer: true,
      admit: (stay) => {
        if (!mesh.isRunning) {
          throw new Error("The class mesh is stopped. You can still simulate it.");
        }
        this.#stays.set(id, stay);
        stay.signal.addEventListener("abort", () => this.#stays.delete(id));
      },
      sideOf: () => sideOfSeat(drawing.plan, seat),
      check: () => [],
      host: (tab) => this.#running.wake(mesh, drawing).hostSeat(seat, tab),
    };
  }

  close(): Promise<void> {
    return this.#running.stopAll("The lab's server has stopped.");
  }

  #inTurn(classId: string, work: () => Promise<void>): Promise<void> {
    const turns = this.#turns.get(classId) ?? new Turns();
    this.#turns.set(classId, turns);
    return turns.take(work);
  }

  /** One that a later Ambience no longer accepts has no seats, until it is started again. */
  #drawingOf(classId: string): Drawing | undefined {
    try {
      const drawing = this.#drawings.get(classId) ?? drawingOf(this.#store.filesOf(classId));
      this.#drawings.set(classId, drawing);
      return drawing;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  #placeOf(projectId: string): { mesh: Mesh; drawing: Drawing; seat: Seat } | undefined {
    const sitter = this.#store.sitterWith(projectId);
    if (!sitter?.node) return undefined;
    const [mesh, drawing] = [this.#store.find(sitter.classId), this.#drawingOf(sitter.classId)];
    const seat = drawing?.seats.find(({ node }) => node === sitter.node);
    return mesh && drawing && seat && { mesh, drawing, seat };
  }

  /** Nothing more passes once it has returned. It resolves when the process is gone. */
  async #halt(classId: string, why: string): Promise<void> {
    const stays = this.#store.sittersOf(classId).map(({ projectId }) => this.#stays.get(projectId));
    await Promise.all([
      ...stays.map((stay) => stay?.end(why)),
      this.#running.of(classId)?.stop(why),
    ]);
  }

  async #updateCopies(classId: string, from: ProjectFiles, to: ProjectFiles): Promise<void> {
    for (const { projectId } of this.#store.sittersOf(classId)) {
      const copy = this.#lab.projects.find(projectId);
      // One that is full or has just gone must not hold up the rest, and its seat still builds.
      if (copy) await updateCopy(this.#lab, copy, from, to).catch(() => {});
    }
  }
}
