import { platformNamed, slotLayoutOf } from "@ambience/manifest-model";
import { useRealImageOf } from "../run/state.ts";
import { formatBytes } from "../wording.ts";

/** What `updates` costs a board in flash, or would. The updater's size is known once it is built. */
export function UpdateCost({ node, platform: name }: { node: string; platform: string }) {
  const image = useRealImageOf(node);
  const platform = platformNamed(name);
  if (!platform?.memory) return null;
  const { flashStart, storage } = platform.memory;
  const { slots, slotSize } = slotLayoutOf(platform);
  return (
    <p className="field-note muted">
      With updates, an image may take {formatBytes(slotSize)} of flash, not{" "}
      {formatBytes(storage.start - flashStart)}. The rest goes to a second slot, and{" "}
      {formatBytes(slots[0] - flashStart)} to the boot loader and its record.
      {image?.updates &&
        ` This image takes ${formatBytes(image.flash)}, of which the updater is ${formatBytes(image.updates.updater)}.`}
    </p>
  );
}
