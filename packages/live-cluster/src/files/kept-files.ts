import { closeSync, constants, fsyncSync, mkdirSync, openSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { openNamelessFile } from "./nameless-file.ts";

/** The open files that outlast a node's processes and its images. Hosts borrow the descriptors. */
export class KeptFiles {
  readonly #folder: string | undefined;
  readonly #open = new Map<string, number>();

  /** With no folder they have no names, and end with this process. */
  constructor(folder?: string) {
    this.#folder = folder;
  }

  get isScratch(): boolean {
    return this.#folder === undefined;
  }

  get storage(): number {
    return this.#descriptorOf("storage");
  }

  get revoked(): number {
    return this.#descriptorOf("revoked");
  }

  /** A VM's, which holds both its storage and its revoked tokens. */
  get disk(): number {
    return this.#descriptorOf("disk");
  }

  close(): void {
    for (const descriptor of this.#open.values()) closeSync(descriptor);
    this.#open.clear();
  }

  #descriptorOf(name: string): number {
    const descriptor = this.#open.get(name) ?? this.#create(name);
    this.#open.set(name, descriptor);
    return descriptor;
  }

  #create(name: string): number {
    if (this.#folder === undefined) return openNamelessFile();
    const file = resolve(this.#folder, name);
    const firstMade = mkdirSync(dirname(file), { recursive: true, mode: 0o700 }) ?? file;
    const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600);
    // Syncing a file does not make its name outlast a power cut, nor that of a new folder above it.
    for (let made = file; made.length >= firstMade.length; made = dirname(made)) {
      syncFolder(dirname(made));
    }
    return descriptor;
  }
}

function syncFolder(folder: string): void {
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
