// The system's clipboard. The keys come as the browser's own events, which need no permission.

import { copyText } from "../../controls/clipboard.ts";
import { isReadOnly } from "../../project/project.ts";
import { notify } from "../../shell/view.ts";
import { type Copy, copyOfSelection, paste, removeSelection, selectedPlace } from "./selection.ts";

let last: Copy | undefined;

function pasteText(text: string): void {
  // Windows gives a text back with other line ends.
  const isLast = last?.text === text.replaceAll("\r\n", "\n");
  paste(last && isLast ? last : { text }, selectedPlace());
}

/** Not while the focus is in a field or a panel, or some text of the page is selected. */
function isForCanvas({ type }: ClipboardEvent): boolean {
  const focused = document.activeElement ?? document.body;
  if (focused === document.body) return type === "paste" || getSelection()?.type !== "Range";
  return focused.closest(".canvas, .palette") !== null && !focused.matches("input, textarea");
}

export function listenToClipboard(): () => void {
  const onEvent = (event: ClipboardEvent) => {
    const { type, clipboardData } = event;
    if (!clipboardData || !isForCanvas(event) || (isReadOnly() && type !== "copy")) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "paste") return pasteText(clipboardData.getData("text/plain"));
    const copy = copyOfSelection();
    if (!copy) return;
    last = copy;
    clipboardData.setData("text/plain", copy.text);
    if (type === "cut") removeSelection();
  };
  const listening = new AbortController();
  for (const type of ["copy", "cut", "paste"] as const) {
    addEventListener(type, onEvent, { signal: listening.signal, capture: true });
  }
  return () => listening.abort();
}

/** For a button or a command. Where the browser keeps its clipboard shut, the page has its own. */
export function copySelection(): void {
  last = copyOfSelection() ?? last;
  if (last) void copyText(last.text);
}

export async function pasteClipboard(): Promise<void> {
  const text = (await navigator.clipboard?.readText().catch(() => undefined)) ?? last?.text;
  if (text === undefined) notify("The browser did not share its clipboard. Paste with the keys.");
  else pasteText(text);
}
