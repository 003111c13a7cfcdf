import { once } from "node:events";
import type { Server } from "node:net";
import { errorCode } from "@ambience/basics";

/** With no `port`, it takes the usual one, or a free one if that is taken. */
export async function listen(
  server: Server,
  host: string,
  port: number | undefined,
  usualPort = 0,
): Promise<void> {
  try {
    await once(server.listen({ host, port: port ?? usualPort }), "listening");
  } catch (error) {
    const code = errorCode(error);
    if (code !== "EADDRINUSE") {
      throw new Error(`Cannot listen at ${host}, port ${port ?? usualPort} (${code}).`);
    }
    if (port === undefined) return listen(server, host, 0);
    throw new Error(`Port ${port} is taken. Choose another, or 0 for any free one.`);
  }
}
