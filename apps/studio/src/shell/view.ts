// What the user is looking at. None of it is part of the project.

import { messageOf } from "@ambience/basics";
import type { Diagnostic, Position } from "@ambience/lidl-lang";
import type { Entity, NetworkPart } from "@ambience/manifest-model";
import { create } from "zustand";
import type { HeldToken } from "../access/held.ts";
import type { Question } from "../controls/Prompt.tsx";
import { showPane, useTabs } from "./panes.ts";

export type { Entity };

export type Wire = { kind: "wire"; client: string; slot: string };
export type Link = { kind: "link"; node: string; network: string };
export type Selection = Entity | Wire | Link;

export type SearchScope = "all" | "files" | "text";

export type Dialog =
  | { kind: "new-service" | "keys" | "history" | "compare" | "deploy" | "save-scenario" }
  | { kind: "prompt"; question: Question }
  | { kind: "palette"; scope: SearchScope }
  | { kind: "conflict"; path: string }
  | { kind: "token"; parent?: HeldToken }
  | { kind: "degrade"; part: NetworkPart };

interface ViewState {
  /** What is selected on the canvas, by `keyOf`. */
  selected: ReadonlyMap<string, Selection>;
  openFiles: string[];
  activeFile?: string;
  /** Where the editor is asked to go. It clears this once it has. */
  reveal?: Position;
  dialog?: Dialog;
  notice?: { text: string };
}

export const useView = create<ViewState>(() => ({
  selected: new Map(),
  openFiles: [],
}));

/** Equal for two selections of the same thing. */
export function keyOf(selection: Selection): string {
  if (selection.kind === "wire") return `wire:${selection.client}:${selection.slot}`;
  if (selection.kind === "link") return `link:${selection.node}:${selection.network}`;
  return `${selection.kind}:${selection.name}`;
}

/** The inverse of `keyOf`. Each box, wire and link on the canvas has its key in `data-thing`. */
export function thingOf(key: string): Selection | undefined {
  const [kind, name = "", second = ""] = key.split(":");
  if (kind === "wire") return { kind, client: name, slot: second };
  if (kind === "link") return { kind, node: name, network: second };
  const isKnown = kind === "network" || kind === "node" || kind === "group" || kind === "instance";
  return isKnown ? { kind, name } : undefined;
}

export const isEntity = (thing: Selection): thing is Entity => "name" in thing;

export function useIsSelected(thing: Selection): boolean {
  const key = keyOf(thing);
  return useView(({ selected }) => selected.has(key));
}

/** What is selected, if that is one thing. It serves as a selector of `useView`. */
export function soleSelection({ selected } = useView.getState()): Selection | undefined {
  return selected.size === 1 ? [...selected.values()][0] : undefined;
}

/** Selects, and leaves the side panel on its tab. */
export function selectQuietly(things: Selection[]): void {
  useView.setState({ selected: new Map(things.map((thing) => [keyOf(thing), thing])) });
}

/** Selects these and nothing else, and shows them in the inspector. */
export function select(...things: Selection[]): void {
  selectQuietly(things);
  if (things.length > 0) useTabs.setState({ right: "Inspector" });
}

/** What a click does. With Shift, Ctrl or ⌘ it adds to the selection, or takes from it. */
export function pick(thing: Selection, keys: Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey">) {
  const selected = new Map(
    keys.shiftKey || keys.ctrlKey || keys.metaKey ? useView.getState().selected : [],
  );
  if (!selected.delete(keyOf(thing))) selected.set(keyOf(thing), thing);
  select(...selected.values());
}

export function openFile(path: string, reveal?: Position): void {
  showPane("right");
  useView.setState(({ openFiles }) => ({
    openFiles: openFiles.includes(path) ? openFiles : [...openFiles, path],
    activeFile: path,
    reveal,
  }));
}

export function closeFile(path: string): void {
  useView.setState(({ openFiles, activeFile }) => {
    const rest = openFiles.filter((open) => open !== path);
    const neighbour = rest[Math.max(0, openFiles.indexOf(path) - 1)];
    return { openFiles: rest, activeFile: activeFile === path ? neighbour : activeFile };
  });
}

export function showDialog(dialog: Dialog): void {
  useView.setState({ dialog });
}

export function closeDialog(): void {
  useView.setState({ dialog: undefined });
}

export function ask(question: Question): void {
  showDialog({ kind: "prompt", question });
}

export function notify(text: string): void {
  useView.setState({ notice: { text } });
}

/** It closes any dialog, which would hide the line. */
export function showLine(path: string, position: Position): void {
  closeDialog();
  openFile(path, position);
}

export function showProblem({ file, start }: Diagnostic): void {
  showLine(file, start);
}

export function complain(error: unknown): void {
  notify(messageOf(error));
}
