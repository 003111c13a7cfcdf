import type { Platform } from "@ambience/manifest-model";
import { Download, Zap } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { FlashDialog } from "./FlashDialog.tsx";
import { type BuildImage, type FlashState, flashableBoard, runFlashJob } from "./flash-job.ts";

interface Props {
  node: string;
  platform: Platform;
  /** Builds the node's real image. What it rejects with is shown to the user. */
  build: BuildImage;
}

export function FlashButton({ node, platform, build }: Props) {
  const [state, setState] = useState<FlashState>();
  const job = useRef<AbortController>(undefined);
  useEffect(() => () => job.current?.abort(), []);

  function start() {
    const controller = new AbortController();
    job.current = controller;
    void runFlashJob(platform, build, controller.signal, (next) => {
      if (job.current === controller) setState(next);
    });
  }

  function close() {
    job.current?.abort();
    job.current = undefined;
    setState(undefined);
  }

  const flashable = flashableBoard(platform) !== undefined;
  const [verb, Icon] = flashable ? ["Flash", Zap] : ["Download", Download];
  return (
    <>
      <button
        type="button"
        className="button small nodrag nopan"
        aria-label={`${verb} ${node}`}
        onClick={start}
      >
        <Icon size={13} aria-hidden />
        {verb}
      </button>
      {state && (
        <FlashDialog
          title={`${verb} ${node}`}
          node={node}
          state={state}
          onRetry={state.stage === "failed" || (flashable && navigator.usb) ? start : undefined}
          onStop={() => job.current?.abort()}
          onClose={close}
        />
      )}
    </>
  );
}
