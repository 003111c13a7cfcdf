import type { ReactNode } from "react";
import { DialogFooter } from "./DialogFooter.tsx";
import { Modal } from "./Modal.tsx";
import { Problem } from "./Problem.tsx";
import { useAction } from "./use-action.ts";

interface Props {
  title: string;
  /** On the button. */
  verb: string;
  /** The dialog stays, and says why, if this rejects. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, verb, onConfirm, onClose, children }: Props) {
  const { act, problem, isBusy } = useAction();
  return (
    <Modal title={title} onClose={onClose}>
      {children}
      <Problem text={problem} />
      <DialogFooter
        onCancel={onClose}
        type="button"
        aria-busy={isBusy}
        onClick={() => act(onConfirm)}
      >
        {verb}
      </DialogFooter>
    </Modal>
  );
}
