import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { HostListener } from "../host.ts";
import type { Endpoint, FromNode, Request, ToNode } from "./messages.ts";

const program = fileURLToPath(new URL("../../bin/node-process.js", import.meta.url));
const keptOutput = 500;

/** One life of one node's process, seen from its parent. */
export class NodeProcess {
  readonly #child: ChildProcess;
  readonly #answers: { resolve(endpoints: Endpoint[]): void; reject(error: Error): void }[] = [];
  readonly #ended: Promise<void>;
  #isKilled = false;

  /** The name is there for people who read a list of processes. */
  constructor(name: string, listener: HostListener) {
    this.#child = fork(program, [name], {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      // Ctrl-C is for the parent, which then stops its nodes in order.
      detached: process.platform !== "win32",
    });
    this.#child.on("message", (message: FromNode) => {
      if (message.type === "owner") listener.onOwner(message.message);
      else if (message.type === "serial") listener.onSerial(message.network, message.frame);
      else if (message.type === "done") this.#answers.shift()?.resolve(message.endpoints);
      else this.#answers.shift()?.reject(new Error(`Node ${name} failed: ${message.reason}.`));
    });
    this.#ended = this.#whyItEnds().then((reason) => {
      if (!this.#isKilled) listener.onLost(reason);
      const error = new Error(`Node ${name} is gone: ${reason}.`);
      for (const answer of this.#answers.splice(0)) answer.reject(error);
    });
  }

  /** Lost if the process is gone, as on a line to a node that is off. */
  send(message: ToNode): void {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  /** Resolves with where the node listens. */
  request(request: Request): Promise<Endpoint[]> {
    return new Promise((resolve, reject) => {
      if (!this.#child.connected) return reject(new Error("The cluster has stopped."));
      this.#answers.push({ resolve, reject });
      this.send(request);
    });
  }

  /** A node holds nothing that outlasts it, so it needs no warning. */
  kill(): Promise<void> {
    this.#isKilled = true;
    this.#child.kill("SIGKILL");
    return this.#ended;
  }

  #whyItEnds(): Promise<string> {
    let output = "";
    this.#child.stderr?.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(0, keptOutput);
    });
    return new Promise((resolve) => {
      this.#child.on("error", (error) => resolve(`its process did not start (${error.message})`));
      this.#child.on("exit", (status, signal) => {
        const said = output.trim() && ` (${output.trim()})`;
        resolve(`its process ended with ${signal ?? `status ${status}`}${said}`);
      });
    });
  }
}
