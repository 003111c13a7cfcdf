import { create } from "zustand";
import { isReadOnly, useProject } from "../project/project.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { openFile, useView } from "../shell/view.ts";
import { findReferences, formatFile, renameAtCursor } from "./language/code-actions.ts";
import { restartClangd } from "./language/connection.ts";
import { isCheckedCpp, isCpp } from "./language/cpp.ts";
import { isLidlOrYaml } from "./language/in-page.ts";
import { canGoBack, goBack } from "./navigation.ts";
import { showOutline } from "./places/state.ts";
import { browseGenerated } from "./references/ReferenceList.tsx";

/** An action of Monaco's that the editor is asked to run. It clears this once it has. */
export const useEditorAction = create<{ action?: string }>(() => ({}));

/** For lidl and YAML. They are in the editor's context menu too. */
export function nameCommands(): Command[] {
  const enabled = isLidlOrYaml(useView.getState().activeFile ?? "");
  const inEditor = (title: string, key: string, run: () => void): Command => {
    return { title, keys: [key], scope: "editor", enabled, run };
  };
  return [
    inEditor("Find references", "Shift+F12", findReferences),
    { ...inEditor("Show the outline", "Alt+O", showOutline), scope: "forms-apart" },
    ...ifWritable(
      inEditor("Rename the name at the cursor…", "F2", renameAtCursor),
      inEditor("Format the file", "Shift+Alt+F", formatFile),
    ),
  ];
}

export function codeCommands(): Command[] {
  const { activeFile = "" } = useView.getState();
  const { services } = useProject.getState().model;
  const service = services.find(({ folder }) => activeFile.startsWith(`${folder}/`));
  const inMonaco = (action: string, enabled: boolean) => ({
    enabled,
    scope: "forms-apart" as const,
    run: () => useEditorAction.setState({ action: `editor.action.${action}` }),
  });
  // C++ needs clangd, which only a project's owner has.
  const isCode = isLidlOrYaml(activeFile) || (isCpp(activeFile) && !isReadOnly());
  const isOwnCode = isLidlOrYaml(activeFile) || isCheckedCpp(activeFile);
  return [
    { title: "Go to the definition", keys: ["F12"], ...inMonaco("revealDefinition", isCode) },
    { title: "Go back from a definition", keys: ["Alt+B"], enabled: canGoBack(), run: goBack },
    { title: "Explain the name at the cursor", keys: ["Alt+I"], ...inMonaco("showHover", isCode) },
    ...nameCommands(),
    ...ifWritable(
      { title: "Show completions", keys: ["Mod+Space"], ...inMonaco("triggerSuggest", isOwnCode) },
      { title: "Show quick fixes", keys: ["Mod+."], ...inMonaco("quickFix", isOwnCode) },
      {
        title: "Show the call's parameters",
        ...inMonaco("triggerParameterHints", isCheckedCpp(activeFile)),
      },
      {
        title: "Open this service's generated header",
        enabled: service !== undefined,
        run: () => openFile(`generated/services/${service?.name}/service.hpp`),
      },
      { title: "Browse the generated code", run: browseGenerated },
      { title: "Restart clangd", enabled: isCpp(activeFile), run: restartClangd },
    ),
  ];
}
