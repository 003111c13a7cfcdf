import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { KeptFiles } from "../files/kept-files.ts";
import { Child, childOptions } from "../hosting/child.ts";
import type { HostListener } from "../hosting/host.ts";
import type { FromNode, Listening, NodeSetup, Request, ToNode } from "./messages.ts";

const program = fileURLToPath(new URL("../../bin/node-process.js", import.meta.url));

/** The process of a wasm node, which takes requests. */
export class NodeProcess extends Child {
  /** Asked when the node is about to restart for a new image. */
  drain: () => Promise<unknown> = async () => {};
  readonly #forked: ChildProcess;
  readonly #answers: { resolve(listening: Listening): void; reject(error: Error): void }[] = [];

  constructor({ node, lines }: NodeSetup, listener: HostListener, files: KeptFiles) {
    // The name is there for people who read a list of processes.
    const forked = fork(program, [node], {
      ...childOptions("ignore", "ipc", lines, files),
      execArgv: [],
      serialization: "advanced",
    });
    super(forked, lines, listener);
    this.#forked = forked;
    forked.on("message", (message: FromNode) => {
      if (message.type === "owner") listener.onOwner(message.message);
      else if (message.type === "drain") void this.#drain();
      else if (message.type === "done") this.#answers.shift()?.resolve(message.listening);
      else
        this.#answers
          .shift()
          ?.reject(new Error(`Node ${node} failed: ${message.reason.replace(/\.$/, "")}.`));
    });
    void this.ended.then((reason) => {
      const error = new Error(`Node ${node} is gone: ${reason}.`);
      for (const answer of this.#answers.splice(0)) answer.reject(error);
    });
  }

  /** Lost if the process is gone. */
  send(message: ToNode): void {
    if (this.#forked.connected) this.#forked.send(message, () => {});
  }

  /** Resolves with where the node listens. */
  request(request: Request): Promise<Listening> {
    return new Promise((resolve, reject) => {
      if (!this.#forked.connected) return reject(new Error("The cluster has stopped."));
      this.#answers.push({ resolve, reject });
      this.send(request);
    });
  }

  /** A node that cannot be drained restarts all the same. */
  async #drain(): Promise<void> {
    await this.drain().catch(() => {});
    this.send({ type: "drained" });
  }
}
