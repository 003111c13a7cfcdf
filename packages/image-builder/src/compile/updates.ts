// The object files of a board's boot loader, and those that its kernel gains with `updates`.

import { type BoardPort, idOf, type Platform, slotLayoutOf } from "@ambience/manifest-model";
import { all } from "../build-failure.ts";
import { hex } from "../generate/group-source.ts";
import { bitcodeFlags, smallFlags } from "./board-kernel.ts";
import type { Compiler } from "./compiler.ts";

export function updaterObjects(compiler: Compiler, platform: Platform) {
  const belongs = (path: string) =>
    path.startsWith("update/") || path === "cpu/cortex_m/update/make_updater.cpp";
  return all([
    compiler.unit("the updater", belongs, bitcodeFlags),
    slotsObject(compiler, platform, bitcodeFlags),
  ]);
}

export function loaderObjects(compiler: Compiler, platform: Platform, { chip }: BoardPort) {
  const prefixes = [
    ...["update/loader.", "update/boot_record.", "crypto/sha256"],
    ...["cpu/cortex_m/update/boot_loader.", `chips/${chip}/flash.`, `chips/${chip}/watchdog.`],
  ];
  const belongs = (path: string) => prefixes.some((prefix) => path.startsWith(prefix));
  return all([
    // It leaves the floating-point unit off.
    compiler.unit("the boot loader", belongs, [...smallFlags, "-mno-implicit-float"]),
    slotsObject(compiler, platform, smallFlags),
  ]);
}

function slotsObject(compiler: Compiler, platform: Platform, flags: string[]) {
  const { records, recordSize, slots, slotSize } = slotLayoutOf(platform);
  return compiler.object(
    "a board's slots",
    `#include "cpu/cortex_m/update/slots.hpp"

const ae::update::layout ae::cortex_m::these_slots{
    {${records.map(hex).join(", ")}}, ${recordSize}, {${slots.map(hex).join(", ")}}, ${slotSize}};
const std::uint32_t ae::cortex_m::this_platform = ${hex(idOf(platform.name))};
`,
    flags,
  );
}
