import { openSource } from "../project/actions.ts";
import { useProject } from "../project/project.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { isEntity, select, showDialog, soleSelection, useView } from "../shell/view.ts";
import { copySelection, pasteClipboard } from "./actions/clipboard.ts";
import { arrangeAll, nudgeSelection } from "./actions/positions.ts";
import { askNewName } from "./actions/questions.ts";
import { duplicateSelection, removeSelection, selectAll } from "./actions/selection.ts";
import { add, useDrag } from "./dragging/drag.ts";
import { gridStep } from "./layout/drawing.ts";
import { scrollTo } from "./scene.ts";
import { shelvesOf } from "./shelves.ts";

const directions = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] } as const;
const nouns = {
  "new-node": "a node: ",
  "new-network": "a network: ",
  "new-group": "isolation: ",
  "new-import": "an outside service: ",
  "new-instance": "a service: ",
};

export function canvasCommands(): Command[] {
  const things = [...useView.getState().selected.values()];
  const any = things.length > 0 && !useDrag.getState().carrying;
  const canCopy = things.some(isEntity);
  const canNudge = things.some(({ kind }) => kind === "node" || kind === "network");
  const sole = soleSelection();
  const what = sole && isEntity(sole) ? sole : undefined;
  const { model } = useProject.getState();
  const instance = model.manifest.instances.find(
    ({ name }) => what?.kind === "instance" && name === what.name,
  );
  const keyed = (title: string, keys: string[], enabled: boolean, run: () => void): Command => {
    return { title, keys, scope: "canvas", enabled, run };
  };
  const native = (command: Command): Command => ({ ...command, hasOwnEvent: true });
  const cut = () => {
    copySelection();
    removeSelection();
  };

  return [
    keyed("Select everything", ["Mod+A"], true, selectAll),
    keyed("Select nothing", ["Escape"], any, () => select()),
    ...ifWritable(keyed("Delete the selection", ["Delete", "Backspace"], any, removeSelection)),
    native(keyed("Copy the selection", ["Mod+C"], canCopy, copySelection)),
    ...ifWritable(
      native(keyed("Cut the selection", ["Mod+X"], canCopy, cut)),
      native(keyed("Paste onto the canvas", ["Mod+V"], true, pasteClipboard)),
      keyed("Duplicate the selection", ["Mod+D"], canCopy, duplicateSelection),
      keyed("Rename the selection", ["F2"], !!what, () => {
        if (what) askNewName(what);
      }),
      ...Object.entries(directions).map(([name, [x, y]]) =>
        keyed(`Move the selection ${name.toLowerCase()}`, [`Arrow${name}`], canNudge, () =>
          nudgeSelection({ x: 2 * gridStep * x, y: 2 * gridStep * y }),
        ),
      ),
      keyed("Lay out automatically", ["Shift+L"], true, arrangeAll),
    ),
    keyed("Show everything", ["Shift+F"], true, () => scrollTo("everything")),
    keyed("Zoom in", ["+", "="], true, () => scrollTo("closer")),
    keyed("Zoom out", ["-"], true, () => scrollTo("farther")),
    keyed("Open the code of the selected service", ["Shift+O"], !!instance, () => {
      if (instance) openSource(instance.service);
    }),
    ...ifWritable(
      { title: "New service…", run: () => showDialog({ kind: "new-service" }) },
      ...Object.values(shelvesOf(model.services))
        .flat()
        .map(({ label, thing }) => ({
          title: `Add ${nouns[thing.kind]}${label}`,
          run: () => add(thing),
        })),
      ...model.services.map(({ name }) => ({
        title: `Rename the service ${name}`,
        run: () => askNewName({ kind: "service", name }),
      })),
    ),
  ];
}
