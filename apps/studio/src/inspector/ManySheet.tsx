import type { Manifest } from "@ambience/manifest-model";
import { reveal } from "../canvas/actions/reveal.ts";
import { nameOfAll } from "../canvas/actions/selection.ts";
import { selectedCargo } from "../canvas/dragging/drag.ts";
import { dropOf } from "../canvas/dragging/drops.ts";
import { ChoiceField } from "../controls/fields.tsx";
import { editManifest } from "../project/actions.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { keyOf, type Selection } from "../shell/view.ts";
import { duplicateButton, Sheet } from "./Sheet.tsx";
import { placesIn } from "./software-fields.ts";

export function ManySheet({ things, manifest }: { things: Selection[]; manifest: Manifest }) {
  const cargo = selectedCargo();
  const places = placesIn(manifest);
  const moveTo = (chosen: string) => {
    const drop = dropOf(
      cargo,
      places.find(({ value }) => value === chosen),
      useProject.getState().model,
    );
    if (drop) editManifest(drop.edits, { label: `move ${nameOfAll(cargo.boxes)}` });
  };
  return (
    <Sheet title={nameOfAll(things)} about="selected" tools={!isReadOnly() && duplicateButton}>
      {cargo.boxes.length > 0 && !isReadOnly() && (
        <div className="fields">
          <ChoiceField
            label="Move to"
            value=""
            options={[{ value: "", label: "a node or a group…" }, ...places]}
            onChoose={moveTo}
          />
        </div>
      )}
      <ul className="chips" aria-label="Selected">
        {things.map((thing) => (
          <li key={keyOf(thing)}>
            <button type="button" className="clipped" onClick={() => reveal(thing)}>
              {nameOfAll([thing])}
            </button>
          </li>
        ))}
      </ul>
    </Sheet>
  );
}
