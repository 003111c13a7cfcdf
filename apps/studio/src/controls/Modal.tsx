import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./IconButton.tsx";

interface Props {
  title: string;
  className?: string;
  /** Whether a click beside it closes it, as Escape does. */
  isLight?: boolean;
  /** For one whose contents have no button that closes it. */
  hasCloser?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Modal({ title, className = "", isLight, hasCloser, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back to where it came from.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={`dialog ${className}`}
      aria-label={title}
      closedby={isLight ? "any" : undefined}
      // React passes on the event of a dialog within this one.
      onClose={({ target }) => target === dialog.current && onClose()}
    >
      <h2>{title}</h2>
      {children}
      {hasCloser && (
        <div className="closer">
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
      )}
    </dialog>
  );
}
