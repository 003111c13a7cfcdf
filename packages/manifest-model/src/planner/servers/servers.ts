// All that can be called: instances, imports, devices and the kernel's own.

import type { Interface } from "@ambience/lidl-lang";
import { splitDevice } from "../../devices/catalogue.ts";
import type { Reader } from "../../yaml/reader.ts";
import type { Scalar } from "../../yaml/tree.ts";
import type { Devices } from "./devices.ts";
import { isKernelInstance, type KernelInstances } from "./kernel-instances.ts";

export interface Server {
  /** With the node of a `local` device spelled out. */
  name: string;
  implements: Interface;
}

/** By instance or import. One whose interface is unknown or faulty has a key and no value. */
type Interfaces = ReadonlyMap<string, Interface | undefined>;

export class Servers {
  readonly #reader: Reader;
  readonly #interfaces: Interfaces;
  readonly #devices: Devices;
  readonly #inKernel: KernelInstances;

  constructor(reader: Reader, interfaces: Interfaces, devices: Devices, inKernel: KernelInstances) {
    this.#reader = reader;
    this.#interfaces = interfaces;
    this.#devices = devices;
    this.#inKernel = inKernel;
  }

  /**
   * Puts a device to use. `home` is the node that `local` stands for, and `advise` gives the hint
   * for a name that is like no other.
   */
  find(written: Scalar, home: string | undefined, advise?: () => string): Server | undefined {
    const name = written.text;
    if (isKernelInstance(name)) return this.#inKernel.find(written, home);
    if (splitDevice(name)) return this.#devices.find(written, home);
    const provided = this.#interfaces.get(name);
    if (provided) return { name, implements: provided };
    if (this.#interfaces.has(name) || this.#reader.full) return undefined;
    // Someone who writes `led` means a device, not an instance with a name like it.
    const [device] = this.#devices.all().find(([each]) => each.endsWith(`.${name}`)) ?? [];
    const hint = advise?.() ?? (device && `a device has its node in front, as in '${device}'`);
    return this.#reader.unknown(written, "instance", device ? [] : this.#interfaces.keys(), hint);
  }

  /** Devices that are not in use are among them. */
  all(): Server[] {
    return [...this.#interfaces, ...this.#devices.all()].flatMap(([name, provided]) =>
      provided ? { name, implements: provided } : [],
    );
  }
}
