import type { Value } from "@ambience/lidl-lang";
import type { Picture } from "@ambience/manifest-model";
import type { Memory } from "./memory.ts";

export interface HardwareHost {
  /** The memory of the group that is calling. */
  memory: Memory;
  spend(micros: number): void;
}

/** What a node's group of devices drives. */
export interface Hardware {
  /** Some of what kernel/ports/wasm/hardware.cpp imports. */
  imports(host: HardwareHost): WebAssembly.ModuleImports;
  /** The node has lost power. */
  reset(): void;
}

/** What there is to see of a device. A picture is replaced, never changed. */
export interface DeviceState {
  input?: Value;
  output?: Value;
  picture?: Picture;
}

export function allOf(parts: Hardware[]): Hardware {
  return {
    imports: (host) => Object.assign({}, ...parts.map((part) => part.imports(host))),
    reset() {
      for (const part of parts) part.reset();
    },
  };
}
