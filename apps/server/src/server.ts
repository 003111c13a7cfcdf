import type { AddressInfo } from "node:net";
import { type AppOptions, buildApp } from "./app.ts";
import { ensurePageBuilt } from "./page-build.ts";
import { errorCode } from "./project/disk.ts";

const defaultPort = 7420;
const host = "127.0.0.1";

export interface ServerOptions extends AppOptions {
  /** 0 picks a free port. Left out, it is 7420, or a free one if that is taken. */
  port?: number;
  onProgress?: (message: string) => void;
}

export interface RunningServer {
  url: string;
  /** Also cancels builds and stops the live cluster. */
  close(): Promise<void>;
}

/** Serves the studio on loopback. Unless given `pageDirectory`, it first builds the page if stale. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const pageDirectory = options.pageDirectory ?? (await ensurePageBuilt(options.onProgress));
  const app = await buildApp({ ...options, pageDirectory });
  try {
    await app.listen({ host, port: options.port ?? defaultPort }).catch((error) => {
      if (errorCode(error) !== "EADDRINUSE") throw error;
      if (options.port === undefined) return app.listen({ host, port: 0 });
      throw new Error(`Port ${options.port} is taken. Choose another, or 0 for any free one.`);
    });
  } catch (error) {
    await app.close();
    throw error;
  }
  const { port } = app.server.address() as AddressInfo;
  return { url: `http://${host}:${port}/`, close: () => app.close() };
}
