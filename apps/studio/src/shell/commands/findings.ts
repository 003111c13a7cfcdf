// What the command palette lists for a query.

import {
  Box,
  Cable,
  ChevronRight,
  type LucideIcon,
  Server,
  SquareDashed,
  TextSearch,
} from "lucide-react";
import { reveal } from "../../canvas/actions/reveal.ts";
import { holdings } from "../../files/actions.ts";
import { fileIcon } from "../../files/FileRow.tsx";
import { pathsOf } from "../../files/moves.ts";
import { entriesOf } from "../../project/entries.ts";
import { useProject } from "../../project/project.ts";
import { openFile, type SearchScope } from "../view.ts";
import { allCommands } from "./commands.ts";
import { findText, matching } from "./search.ts";

export interface Finding {
  icon: LucideIcon;
  title: string;
  detail?: string;
  keys?: string[];
  run(): void;
}

const maxInGroup = 100;
const entityIcons = { node: Server, network: Cable, group: SquareDashed, instance: Box };

function commands(): Finding[] {
  return allCommands()
    .filter(({ enabled }) => enabled !== false)
    .map((command) => ({ ...command, icon: ChevronRight, detail: command.area }));
}

function things(): Finding[] {
  return entriesOf(useProject.getState().model.manifest).map(({ kind, name, service }) => ({
    icon: entityIcons[kind],
    title: name,
    detail: service ? `instance of ${service}` : kind,
    run: () => reveal({ kind, name }),
  }));
}

function files(): Finding[] {
  return pathsOf(holdings())
    .sort()
    .map((path) => ({ icon: fileIcon(path), title: path, run: () => openFile(path) }));
}

function lines(query: string): Finding[] {
  if (query.length < 2) return [];
  const hits = findText(useProject.getState().files, query, maxInGroup);
  return hits.map(({ path, line, column, excerpt }) => ({
    icon: TextSearch,
    title: excerpt,
    detail: `${path}:${line}`,
    run: () => openFile(path, { line, column }),
  }));
}

const searchedByName: Record<SearchScope, Record<string, () => Finding[]>> = {
  all: { Commands: commands, "On the canvas": things, Files: files },
  files: { Files: files },
  text: {},
};

/** Under their headings, with the group that holds the best match first. */
export function findingsFor(query: string, scope: SearchScope): [string, Finding[]][] {
  const groups = Object.entries(searchedByName[scope]).flatMap(([heading, list]) => {
    const findings = matching(list(), query).slice(0, maxInGroup);
    return findings[0] ? { heading, findings, title: findings[0].title } : [];
  });
  const inText = scope === "files" ? [] : lines(query);
  return [
    ...matching(groups, query),
    ...(inText.length > 0 ? [{ heading: "In files", findings: inText }] : []),
  ].map(({ heading, findings }) => [heading, findings]);
}
