import { isOver, type Journal, type Rollout, readJournal, readRollout } from "@ambience/rollout";
import { Refusal } from "../../refusal.ts";
import { Hearing } from "./hearing.ts";
import { damaged, hubFolder, Kept, KeptFile } from "./kept-file.ts";
import { ObjectStore } from "./object-store.ts";
import { type Release, Releases } from "./releases.ts";
import * as shapes from "./shapes.ts";

export interface LastRollout {
  from?: number;
  to: number;
  rollout: Rollout;
  journal: Journal;
  settleMicros: number;
}

async function openFiles(folder: string, problems: Set<string>) {
  const ledgerFile = new KeptFile(folder, "ledger.json", shapes.ledger);
  const rosterFile = new KeptFile(folder, "agents.json", shapes.roster);
  const ordersFile = new KeptFile(folder, "orders.json", shapes.orders);
  return {
    ledger: await Kept.open(ledgerFile, { lastNumber: 0, releases: [] }),
    roster: await Kept.open(rosterFile, { agents: [], codes: [] }),
    orders: await Kept.open(ordersFile, { assignments: [], issued: [] }),
    hearing: await Hearing.open(folder, ({ message }) => problems.add(message)),
  };
}

/** All that a hub keeps. Any process may read it, and only the hub that is running writes. */
export class Records {
  readonly folder: string;
  readonly ledger: Kept<shapes.Ledger>;
  readonly roster: Kept<shapes.Roster>;
  readonly orders: Kept<shapes.Orders>;
  readonly hearing: Hearing;
  readonly objects: ObjectStore;
  readonly releases: Releases;
  /** The ledger's releases whose signatures hold, by number. */
  readonly sound = new Map<number, Release>();
  /** Damage that the hub can go on with, as sentences. */
  readonly problems: Set<string>;
  last: LastRollout | undefined;

  /** It makes nothing. A project that was never deployed has empty records. */
  static async open(root: string): Promise<Records> {
    const folder = await hubFolder(root);
    const problems = new Set<string>();
    const records = new Records(folder, await openFiles(folder, problems), problems);
    await records.#readReleases();
    await records.#readLastRollout().catch(records.noteProblem);
    return records;
  }

  private constructor(
    folder: string,
    files: Awaited<ReturnType<typeof openFiles>>,
    problems: Set<string>,
  ) {
    this.folder = folder;
    this.ledger = files.ledger;
    this.roster = files.roster;
    this.orders = files.orders;
    this.hearing = files.hearing;
    this.problems = problems;
    this.objects = new ObjectStore(folder);
    this.releases = new Releases(folder, this.objects);
  }

  readonly noteProblem = ({ message }: Error): void => void this.problems.add(message);

  get running(): LastRollout | undefined {
    return this.last && !isOver(this.last.journal) ? this.last : undefined;
  }

  /** Says why, if it is not kept or is damaged. */
  async release(number: number): Promise<Release> {
    const { releases, signingKey = "" } = this.ledger.value;
    if (releases.some((each) => each.number === number)) {
      return this.sound.get(number) ?? this.releases.read(number, signingKey);
    }
    const kept = releases.map((each) => each.number).join(", ");
    throw new Refusal(404, `There is no release ${number}. The hub keeps ${kept || "none"}.`);
  }

  agentOf(node: string | undefined): shapes.Agent | undefined {
    return this.roster.value.agents.find(({ nodes }) => node !== undefined && nodes.includes(node));
  }

  assignmentOf(node: string): shapes.Assignment | undefined {
    return this.orders.value.assignments.find((each) => each.node === node);
  }

  issuedTo(agent: string): shapes.Issued | undefined {
    return this.orders.value.issued.find((each) => each.agent === agent);
  }

  /** Whether it has taken an order that these records lack, as after they came from a backup. */
  isAhead(agent: string): boolean {
    return (this.hearing.agents.get(agent)?.sequence ?? 0) > (this.issuedTo(agent)?.sequence ?? 0);
  }

  /** Resolves once the changes that were asked for are written. */
  async settled(): Promise<void> {
    for (const kept of [this.ledger, this.roster, this.orders]) await kept.update(() => undefined);
  }

  /** Reads everything again, and lists in `problems` what is damaged now. */
  async check(): Promise<void> {
    this.problems.clear();
    await this.#readReleases();
    for (const each of this.sound.values()) await this.releases.check(each).catch(this.noteProblem);
    if (!this.last) await this.#readLastRollout().catch(this.noteProblem);
  }

  async #readReleases(): Promise<void> {
    const { releases, signingKey = "" } = this.ledger.value;
    for (const { number } of releases) {
      await this.releases.read(number, signingKey).then(
        (release) => this.sound.set(number, release),
        (error) => {
          this.sound.delete(number);
          this.noteProblem(error);
        },
      );
    }
  }

  async #readLastRollout(): Promise<void> {
    const { rollout } = this.ledger.value;
    if (!rollout) return;
    const { steps, journal, ...rest } = rollout;
    const stored = await this.objects.getJson(steps.sha256);
    try {
      this.last = { ...rest, rollout: readRollout(stored), journal: readJournal(journal) };
    } catch (error) {
      throw damaged("ledger.json", `its rollout cannot be read (${(error as Error).message})`);
    }
  }
}
