/** As kernel/ports/vm/kernel/panic.cpp prints it. Packets are encrypted, so no log can pass for it. */
const panicLine = /The node's kernel has stopped: ([ -~]+)\.\r\n/;
const longestLine = 400;

/** Gives the function that takes a VM's console, in pieces of any size. */
export function watchForPanic(onPanic: (reason: string) => void): (bytes: Buffer) => void {
  let earlier = "";
  return (bytes) => {
    const text = earlier + bytes.toString("latin1");
    const [, reason] = panicLine.exec(text) ?? [];
    earlier = reason ? "" : text.slice(-longestLine);
    if (reason) onPanic(reason);
  };
}
