import type { Platform } from "@ambience/manifest-model";
import type { MouseEvent } from "react";
import { useNoticedAction } from "../../controls/use-action.ts";
import { ModuleButton } from "../../flash/BoardRow.tsx";
import { FlashButton } from "../../flash/FlashButton.tsx";
import { VmImageButton } from "../../flash/VmImageButton.tsx";
import { isReadOnly } from "../../project/project.ts";
import { isAnothers } from "../../project/venue.ts";
import { buildForBoards } from "../../run/builds.ts";
import { useRealImageOf, useRun } from "../../run/state.ts";
import { formatBytes, isBoard } from "../../wording.ts";

function Gauge({ label, used, size }: { label: string; used: number; size?: number }) {
  return (
    <div
      className="gauge"
      title={size ? `${formatBytes(used)} of ${formatBytes(size)}` : undefined}
    >
      <span>{label}</span>
      {size ? <progress aria-label={label} value={used} max={size} /> : <span />}
      <span>{formatBytes(used)}</span>
    </div>
  );
}

/** Only a board's own image says how full the board is, and the simulator's is wasm. */
function MeasureButton({ node }: { node: string }) {
  const { isBusy, act } = useNoticedAction();
  const measure = (event: MouseEvent) => {
    event.stopPropagation();
    void act(() => buildForBoards([node]));
  };
  return (
    <button
      type="button"
      className="link measure nodrag nopan"
      aria-label={`Measure the real image of ${node}`}
      title="These are the sizes of the simulator's wasm. Click to build the board's own image."
      disabled={isBusy}
      onClick={measure}
    >
      {isBusy ? "building" : "wasm"}
    </button>
  );
}

export function CardFooter({ node, platform }: { node: string; platform?: Platform }) {
  const image = useRun(({ images }) => images.find((each) => each.node === node));
  const real = useRealImageOf(node);
  const shown = real ?? image;
  const memory = real && platform?.memory;
  const isMine = !isReadOnly() && !isAnothers(node);
  const isFlashable = isBoard(platform) && isMine;
  const isVm = platform?.name === "x86-64-vm";

  return (
    <>
      {shown ? (
        <div className="gauges">
          <Gauge label="flash" used={shown.flash} size={real?.updates?.slot ?? memory?.flashSize} />
          <Gauge label="RAM" used={shown.ram} size={memory?.ramSize} />
          {!real && isFlashable && <MeasureButton node={node} />}
          {!real && !isFlashable && isBoard(platform) && <span className="measure">wasm</span>}
        </div>
      ) : (
        <span className="caption spacer">{platform && !isAnothers(node) && "not built"}</span>
      )}
      {image?.rebuilt && !isBoard(platform) && !isVm && <span className="rebuilt">rebuilt</span>}
      {/* biome-ignore lint/a11y: it only keeps the button's clicks from selecting the card */}
      <div className="row nodrag nopan" onClick={(event) => event.stopPropagation()}>
        {isFlashable ? <FlashButton node={node} /> : <ModuleButton node={node} />}
        {isVm && isMine && <VmImageButton node={node} />}
      </div>
    </>
  );
}
