// What the user is looking at. None of it is part of the project.

import type { Diagnostic, Position } from "@ambience/lidl-lang";
import type { EntityKind } from "@ambience/manifest-model";
import { create } from "zustand";

export interface Entity {
  kind: EntityKind;
  name: string;
}

export type Selection =
  | Entity
  | { kind: "wire"; client: string; slot: string }
  | { kind: "link"; node: string; network: string };

export type Dialog =
  { kind: "new-service" | "new-file" | "generated" } | { kind: "conflict"; path: string };

interface ViewState {
  selection?: Selection;
  openFiles: string[];
  activeFile?: string;
  /** Where the editor is asked to go. It clears this once it has. */
  reveal?: Position;
  leftTab: "Palette" | "Files";
  sideTab: "Inspector" | "Call";
  bottomTab: "Logs" | "Metrics" | "Problems" | "Build";
  dialog?: Dialog;
  notice?: { text: string };
}

export const useView = create<ViewState>(() => ({
  openFiles: [],
  leftTab: "Palette",
  sideTab: "Call",
  bottomTab: "Logs",
}));

/** Equal for two selections of the same thing. */
export function keyOf(selection: Selection): string {
  if (selection.kind === "wire") return `wire:${selection.client}:${selection.slot}`;
  if (selection.kind === "link") return `link:${selection.node}:${selection.network}`;
  return `${selection.kind}:${selection.name}`;
}

export function useIsSelected(thing: Selection): boolean {
  return useView(({ selection }) => selection !== undefined && keyOf(selection) === keyOf(thing));
}

export function select(selection?: Selection): void {
  useView.setState(selection ? { selection, sideTab: "Inspector" } : { selection });
}

export function openFile(path: string, reveal?: Position): void {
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

export function showDialog(dialog?: Dialog): void {
  useView.setState({ dialog });
}

export function notify(text: string): void {
  useView.setState({ notice: { text } });
}

export function showProblem({ file, start }: Diagnostic): void {
  openFile(file, start);
}
