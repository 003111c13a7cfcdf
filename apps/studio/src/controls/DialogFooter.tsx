import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  onCancel(): void;
}

/** Cancel, then the dialog's own button, which takes the other props and by default submits. */
export function DialogFooter({ onCancel, ...confirm }: Props) {
  return (
    <footer>
      <button type="button" className="button" onClick={onCancel}>
        Cancel
      </button>
      <button type="submit" className="button primary" {...confirm} />
    </footer>
  );
}
