import { Turns } from "@ambience/basics";
import { type KernelSources, SourceTree } from "@ambience/image-builder/editing";
import { defaultDeployment } from "@ambience/manifest-model";
import {
  isReferencePath,
  type LanguageEvent,
  type LanguageQuestion,
  type LanguageRequest,
  languageRequest,
} from "@ambience/studio-api";
import { prettifyError, ZodError } from "zod";
import { maxFileBytes, maxFiles, mebibytes } from "../project/limits.ts";
import { withinPlanningTime } from "../project/planning-time.ts";
import { answersAt, problems } from "./answers.ts";
import { Supervisor, type SupervisorOptions } from "./supervisor.ts";

export interface SessionOptions extends Omit<SupervisorOptions, "onStatus"> {
  kernel: KernelSources;
  send(event: LanguageEvent): void;
}

type Answer = Extract<LanguageEvent, { type: "answer" }>["answer"];

/** One tab's text and its questions. It never reads the project's folder. */
export class LanguageSession {
  readonly #options: SessionOptions;
  readonly #supervisor: Supervisor;
  /** A tree each for browsing and for clangd, so that browsing waits for no compiler. */
  readonly #trees: Record<"browsed" | "parsed", SourceTree>;
  readonly #turns = { browsed: new Turns(), parsed: new Turns() };
  /** The one question of each kind that is still wanted. */
  readonly #newest = new Map<LanguageQuestion["kind"], LanguageQuestion>();
  readonly #files = new Map<string, string>();
  #bytes = 0;
  #deployment = defaultDeployment;
  #recent = { since: 0, count: 0 };

  constructor(options: SessionOptions) {
    this.#options = options;
    const onStatus: SupervisorOptions["onStatus"] = (status) =>
      options.send({ type: "status", status });
    this.#supervisor = new Supervisor({ ...options, onStatus });
    this.#trees = {
      browsed: new SourceTree(options.kernel),
      parsed: new SourceTree(options.kernel),
    };
  }

  /** Answers `refused` to what is malformed or past a limit. */
  receive(text: string): void {
    try {
      this.#handle(languageRequest.parse(JSON.parse(text)));
    } catch (error) {
      const message = error instanceof ZodError ? prettifyError(error) : (error as Error).message;
      this.#options.send({ type: "refused", message });
    }
  }

  close(): Promise<void> {
    this.#newest.clear();
    return this.#supervisor.close();
  }

  #handle(request: LanguageRequest): void {
    if (request.type === "file") this.#store(request.path, request.text);
    else if (request.type === "deployment") this.#deployment = request.path;
    else {
      this.#countQuestion();
      if (request.type === "restart") this.#supervisor.restart();
      else void this.#reply(request.id, request.question);
    }
  }

  #store(path: string, text: string | null): void {
    const { textBytes } = this.#options.limits;
    const bytes = Buffer.byteLength(text ?? "");
    const total = this.#bytes + bytes - Buffer.byteLength(this.#files.get(path) ?? "");
    if (bytes > maxFileBytes) throw new Error(`${path} is over ${mebibytes(maxFileBytes)}.`);
    if (total > textBytes) {
      throw new Error(`The project is over ${mebibytes(textBytes)}.`);
    }
    if (text !== null && !this.#files.has(path) && this.#files.size >= maxFiles) {
      throw new Error(`The project has over ${maxFiles} files.`);
    }
    this.#bytes = total;
    if (text === null) this.#files.delete(path);
    else this.#files.set(path, text);
  }

  #countQuestion(): void {
    const now = performance.now();
    const { questionsPerSecond } = this.#options.limits;
    if (now - this.#recent.since >= 1000) this.#recent = { since: now, count: 0 };
    if (++this.#recent.count > questionsPerSecond) {
      throw new Error(`A tab may ask ${questionsPerSecond} questions a second.`);
    }
  }

  async #reply(id: number, question: LanguageQuestion): Promise<void> {
    const { kind } = question;
    const lane = kind === "references" || kind === "text" ? "browsed" : "parsed";
    // Its position is in the text as it is now.
    const [files, deployment] = [new Map(this.#files), this.#deployment];
    this.#newest.set(kind, question);
    const answering = this.#turns[lane].take(async () => {
      if (this.#newest.get(kind) !== question) return null;
      withinPlanningTime(this.#options.tenant, () => this.#trees[lane].update(files, deployment));
      return this.#answer(this.#trees[lane], question);
    });
    this.#options.send({ type: "answer", id, answer: await answering.catch(() => null) });
  }

  async #answer(tree: SourceTree, question: LanguageQuestion): Promise<Answer> {
    if (question.kind === "references") return tree.references();
    const { kind, path } = question;
    const text = await this.#textOf(tree, path);
    if (text === undefined) return null;
    if (kind === "text") return isReferencePath(path) ? text : null;
    return this.#supervisor.use<Answer>(async (clangd) => {
      await clangd.show(tree, path, text, kind === "problems");
      if (!("position" in question)) return problems(clangd, tree, path);
      return answersAt[question.kind](clangd, path, question.position);
    });
  }

  async #textOf(tree: SourceTree, path: string): Promise<string | undefined> {
    if (!path.startsWith("toolchain/")) return tree.files.get(path);
    return (await this.#supervisor.toolchain()).read(path);
  }
}
