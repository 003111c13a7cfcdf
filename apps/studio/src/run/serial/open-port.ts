import { delay } from "@ambience/basics";

const settings: SerialOptions = {
  baudRate: 115_200,
  dataBits: 8,
  parity: "none",
  stopBits: 1,
  flowControl: "none",
  // Five seconds of input, for a page that is busy.
  bufferSize: 64 << 10,
};
/** About 20 s of the line's time. Past it, what is written is lost, as in a UART's overrun. */
const backlogLimitBytes = 256 << 10;
/** The system may still be setting up a port that has just appeared. */
const openAttempts = 3;
const reopenMillis = 300;

/** Settles once the port's latest owner has let go of it. */
const releases = new WeakMap<SerialPort, Promise<unknown>>();

/** The one owner of a serial port. Input is driven by reads and no timer, so a hidden tab is as fast. */
export class OpenPort {
  /** Resolves once the port is released, whether it was closed or unplugged. */
  readonly ended: Promise<void>;
  readonly #port: SerialPort;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #isClosing = false;

  /** Waits for any earlier owner in this page. Rejects if the system refuses. */
  static open(port: SerialPort, onBytes: (bytes: Uint8Array) => void): Promise<OpenPort> {
    const opening = Promise.resolve(releases.get(port)).then(async () => {
      await openPatiently(port);
      // Browsers differ in what they leave these at. A break would reset a DAPLink board.
      await port.setSignals({ dataTerminalReady: true, requestToSend: true }).catch(() => {});
      return new OpenPort(port, onBytes);
    });
    const release = opening.then(({ ended }) => ended).catch(() => {});
    releases.set(port, release);
    return opening;
  }

  private constructor(port: SerialPort, onBytes: (bytes: Uint8Array) => void) {
    this.#port = port;
    this.ended = this.#read(onBytes).finally(() => {
      this.#isClosing = true;
      return port.close().catch(() => {});
    });
  }

  /** A write that fails only loses bytes. Reading tells of a port that has gone. */
  write(bytes: Uint8Array): void {
    const writer = this.#isClosing ? undefined : this.#port.writable?.getWriter();
    if (!writer) return;
    if ((writer.desiredSize ?? 0) > -backlogLimitBytes) writer.write(bytes).catch(() => {});
    writer.releaseLock();
  }

  close(): Promise<void> {
    this.#isClosing = true;
    this.#reader?.cancel().catch(() => {});
    return this.ended;
  }

  /** After a framing error or an overrun the port has a new stream, and after an unplug none. */
  async #read(onBytes: (bytes: Uint8Array) => void): Promise<void> {
    while (!this.#isClosing && this.#port.readable) {
      const reader = this.#port.readable.getReader();
      this.#reader = reader;
      try {
        const next = () => reader.read().catch(() => undefined);
        for (let chunk = await next(); chunk; chunk = await next()) {
          if (chunk.done) return;
          onBytes(chunk.value);
        }
      } finally {
        reader.releaseLock();
      }
    }
  }
}

async function openPatiently(port: SerialPort): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await port.open(settings);
    } catch (error) {
      if (attempt === openAttempts) throw error;
      await delay(reopenMillis);
    }
  }
}
