// What the user can do to each thing that can have a fault.

import type { FaultStep } from "@ambience/manifest-model";
import { Bomb, Gauge, type LucideIcon, Plug, Power, RotateCcw, Scissors } from "lucide-react";
import { isAnothers, venue } from "../../project/venue.ts";
import { complain, showDialog } from "../../shell/view.ts";
import { act } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";
import { type Breakable, faultOf, nameOf, partOf } from "./breakables.ts";

export interface Choice {
  title: string;
  icon: LucideIcon;
  run(): void;
}

function choice(title: string, icon: LucideIcon, step: FaultStep): Choice {
  return { title, icon, run: () => void act(step).catch(complain) };
}

const offer = (...choices: (Choice | false | undefined)[]) => choices.filter((each) => !!each);

/** Only those that work in the present mode. */
export function choicesFor(thing: Breakable): Choice[] {
  const { mode, live, cluster } = useRun.getState();
  const isSimulated = mode === "simulate";
  const fault = faultOf(thing, usePlayback.getState().faults);
  // The rest of a class mesh is not one student's to break.
  if (!isSimulated && venue.seat) {
    const group = cluster?.plan.groups.find(
      ({ name }) => thing.kind === "group" && name === thing.name,
    );
    const node = thing.kind === "node" ? thing.name : group?.node;
    if (node === undefined || isAnothers(node)) return [];
  }

  if (thing.kind === "group") {
    return [choice(`Crash group ${thing.name}`, Bomb, { type: "crash", group: thing.name })];
  }
  if (thing.kind === "node") {
    const node = thing.name;
    if (fault === "off") return [choice(`Switch ${node} on`, Power, { type: "power-on", node })];
    const isRealBoard =
      live?.plugged.includes(node) || live?.serverPorts.some((port) => port.node === node);
    return offer(
      !isRealBoard && choice(`Power-cycle ${node}`, RotateCcw, { type: "restart", node }),
      isSimulated && choice(`Switch ${node} off`, Power, { type: "power-off", node }),
    );
  }
  const part = partOf(thing);
  const name = nameOf(part);
  if (part.at && !isSimulated) return [];
  const degrade = () => showDialog({ kind: "degrade", part });
  return offer(
    fault && choice(`Heal ${name}`, Plug, { type: "heal", ...part }),
    fault !== "cut" && choice(`Cut ${name}`, Scissors, { type: "cut", ...part }),
    isSimulated && { title: `Degrade ${name}…`, icon: Gauge, run: degrade },
  );
}
