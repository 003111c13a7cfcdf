import { selectedThings } from "../canvas/actions/selection.ts";
import { useProject } from "../project/project.ts";
import { keyName } from "../shell/commands/key-names.ts";
import { useView } from "../shell/view.ts";
import { ManySheet } from "./ManySheet.tsx";
import { sheetOf } from "./sheets.tsx";

export function Inspector() {
  const selected = useView((state) => state.selected);
  const model = useProject((state) => state.model);
  const things = selectedThings(selected, model.manifest);
  if (things.length > 1) return <ManySheet things={things} manifest={model.manifest} />;
  return (
    (things[0] && sheetOf(things[0], model)) ?? (
      <div className="empty">
        <p>Select something on the canvas to see its settings.</p>
        <p className="caption">
          For several, click or drag with Shift held, or press {keyName("Mod+A")}.
        </p>
      </div>
    )
  );
}
