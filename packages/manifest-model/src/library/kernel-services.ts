// The instances that a node's kernel serves itself. Each is named `NODE.KIND`, as a device is.

import type { PlannedNode } from "../plan/types.ts";
import { registry } from "./registry.ts";
import { updaterLidl } from "./updater.ts";

export interface KernelService {
  /** Declares the service `ambience::KIND`. Its C++ knows a procedure by its place there. */
  lidl: string;
  /** Under kernel/. It declares `ae::kernel::make_KIND`, which makes a `kernel_service`. */
  header: string;
  /** Whether a node has it, once the routes are planned. */
  isOn(node: PlannedNode): boolean;
  /** For whoever names it on a node that lacks it. */
  hint: string;
}

/** By kind. */
export const kernelServices: ReadonlyMap<string, KernelService> = new Map([
  ["registry", registry],
  [
    "updater",
    {
      lidl: updaterLidl,
      header: "update/make_updater.hpp",
      isOn: ({ updates }) => updates !== undefined,
      hint: "only a board that has 'updates: true' has one",
    },
  ],
]);
