// The open project's boards, and what is remembered of them.

import type { Board } from "@ambience/flasher";
import { type Platform, platformNamed } from "@ambience/manifest-model";
import { useStore } from "zustand";
import { useProject } from "../project/project.ts";
import { isAnothers } from "../project/venue.ts";
import { isBoard } from "../wording.ts";
import { BoardMemory, type NodeRecord } from "./board-memory.ts";

export const boardMemory = new BoardMemory();

function drawnNode(node: string) {
  return useProject.getState().model.manifest.nodes.find(({ name }) => name === node);
}

export function platformOf(node: string): Platform | undefined {
  return platformNamed(drawnNode(node)?.platform);
}

/** Absent where a downloaded file is the only way. */
export function probedBoardOf(platform: Platform | undefined): Board | undefined {
  const { title = "", port, memory } = platform ?? {};
  if (port?.cpu !== "cortex-m4" || !port.probe || !memory) return undefined;
  return { title, memory, probe: port.probe };
}

/** At a seat in a class mesh, only its own. */
export function boardNodes(): string[] {
  const { nodes } = useProject.getState().model.manifest;
  return nodes
    .filter(({ name, platform }) => isBoard(platformNamed(platform)) && !isAnothers(name))
    .map(({ name }) => name);
}

export function recordOf(node: string): NodeRecord | undefined {
  const drawn = drawnNode(node);
  return drawn && boardMemory.recordOf(drawn);
}

export function useRecordOf(node: string): NodeRecord | undefined {
  useProject(() => platformOf(node));
  return useStore(boardMemory.store, () => recordOf(node));
}

export function remember(node: string, change: Partial<NodeRecord>): void {
  const drawn = drawnNode(node);
  if (drawn) boardMemory.update(drawn, change);
}

export function nodeWithBoard(serial: string | null | undefined): string | undefined {
  return serial ? boardNodes().find((node) => recordOf(node)?.board?.serial === serial) : undefined;
}

export function rememberBoards(): void {
  boardMemory.open(localStorage, useProject.getState().id);
  addEventListener("storage", () => boardMemory.reload());
  const follow = () => {
    const { deployment, project } = useProject.getState();
    if (project.manifest) boardMemory.follow(deployment, project.manifest.nodes);
  };
  useProject.subscribe(follow);
  follow();
}
