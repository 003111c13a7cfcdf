import type { Diagnostic } from "@ambience/lidl-lang";
import type { BoardPort, Plan, PlannedNode } from "@ambience/manifest-model";
import type { Compiler } from "./compiler.ts";
import type { Entry } from "./jobs.ts";

/** What implements kernel/library/hardware.hpp. Only a node's group of devices is linked with it. */
export function hardwareObject(compiler: Compiler, board: BoardPort | undefined): Promise<Entry> {
  const prefixes = board
    ? [`chips/${board.chip}/devices/`, "library/scanned_matrix.cpp", "library/no_camera.cpp"]
    : [`ports/${compiler.system === "wasm32" ? "wasm" : compiler.system}/hardware.cpp`];
  return compiler.unit("the devices' drivers", (path) =>
    prefixes.some((prefix) => path.startsWith(prefix)),
  );
}

/** Warnings, for a real board's image. */
export function missingDrivers({ instances }: Plan, board: PlannedNode): Diagnostic[] {
  return instances
    .filter(({ node, device }) => node === board.name && device?.kind === "camera")
    .map(({ name, location }) => ({
      ...location,
      severity: "warning",
      code: "no-driver",
      message: `no real camera has a driver, so '${name}' will fail every capture`,
      hint: "only the simulator gives it frames",
    }));
}
