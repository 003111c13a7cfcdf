import type { Duplex } from "node:stream";
import type { ByteStream } from "@ambience/wasm-node";

/** A line is slower than its senders. Past this backlog bytes are lost, as in a UART's overrun. */
const backlogLimitBytes = 4 << 20;

/** A stream that fails only loses bytes. Whoever opened it learns of its end. */
export function byteStreamOf(stream: Duplex, backlogLimit = backlogLimitBytes): ByteStream {
  stream.on("error", () => {});
  return {
    write(bytes) {
      if (stream.writable && stream.writableLength < backlogLimit) stream.write(bytes);
    },
    onBytes: (listener) => stream.on("data", listener),
    close: () => stream.destroy(),
  };
}
