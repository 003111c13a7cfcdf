// The page's end of a tab that only joins.

import type { DeviceState } from "@ambience/wasm-node";
import { type Remote, wrap } from "comlink";
import { create } from "zustand";
import { delayUntilSeen } from "../controls/polling.ts";
import type { Member, Standing } from "./worker.ts";

const askingMillis = 40;

export const useMember = create<Standing & { screen?: DeviceState }>(() => ({}));

let member: Remote<Member> | undefined;

export const click = (label: string) => void member?.click(label);

/** Resolves once the node no longer runs here. */
export async function join(secret: string): Promise<void> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onerror = () => {
    worker.terminate();
    useMember.setState({ ended: "The node could not be run in this tab." });
  };
  member = wrap<Member>(worker);
  await member.join(secret);
  while (!useMember.getState().ended) {
    const { screen, ...standing } = await member.look();
    useMember.setState(screen ? { ...standing, screen } : standing);
    await delayUntilSeen(askingMillis);
  }
}
