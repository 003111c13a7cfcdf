import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

export function Modal({ title, className = "", onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className={`dialog ${className}`} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
