import { isReadOnly } from "../../project/project.ts";
import { type PaneName, paneNames, panes, showPane, showTab, tabsOf, usePanes } from "../panes.ts";
import { focusRegion } from "../regions.ts";
import { chooseTheme } from "../theme.ts";
import { type SearchScope, showDialog } from "../view.ts";
import type { Command } from "./commands.ts";

const search = (scope: SearchScope) => () => showDialog({ kind: "palette", scope });

function toggle(name: PaneName): Command {
  const isShown = usePanes.getState()[name];
  const { title, key } = panes[name];
  return {
    title: `${isShown ? "Hide" : "Show"} ${title}`,
    keys: [key],
    run: () => showPane(name, !isShown),
  };
}

export function viewCommands(): Command[] {
  return [
    { title: "Open a file…", keys: ["Mod+P"], run: search("files") },
    { title: "Find text in all files…", keys: ["Mod+Shift+F"], run: search("text") },
    { title: "Search everything…", keys: ["Mod+K"], run: search("all") },
    { title: "List the keys", keys: ["F1"], run: () => showDialog({ kind: "keys" }) },
    { title: "Go to the next panel", keys: ["F6"], run: () => focusRegion(1) },
    { title: "Go to the previous panel", keys: ["Shift+F6"], run: () => focusRegion(-1) },
    ...paneNames.map(toggle),
    ...Object.values(tabsOf)
      .flat()
      .map((tab) => ({
        title: `Show ${tab}`,
        enabled: tab !== "Palette" || !isReadOnly(),
        run: () => showTab(tab),
      })),
    { title: "Use the light theme", run: () => chooseTheme("light") },
    { title: "Use the dark theme", run: () => chooseTheme("dark") },
    { title: "Use the system's theme", run: () => chooseTheme("system") },
  ];
}
