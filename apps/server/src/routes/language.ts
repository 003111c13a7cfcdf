import type { LanguageEvent } from "@ambience/studio-api";
import type { WebSocket } from "@fastify/websocket";
import type { FastifyInstance } from "fastify";
import { sendOrHangUp } from "../http/sockets.ts";
import { type LanguageLimits, labLanguageLimits, languageLimits } from "../language/limits.ts";
import { Seats } from "../language/seats.ts";
import type { SessionOptions } from "../language/session.ts";

export interface LanguageOptions {
  runner: string | undefined;
  /** In a lab, whose tabs these are. */
  tenant?: string;
  limits?: LanguageLimits;
  seats?: Seats;
}

/** Each project has an app of its own, and they all share these. */
const inStudio = { limits: languageLimits, seats: new Seats(languageLimits.processes) };
const inLab = { limits: labLanguageLimits, seats: new Seats(labLanguageLimits.processes) };

export async function languageRoutes(
  app: FastifyInstance,
  options: LanguageOptions,
): Promise<void> {
  const usual = options.tenant === undefined ? inStudio : inLab;
  const { runner, tenant, limits = usual.limits, seats = usual.seats } = options;
  /** Each resolves once its socket has closed and its clangd is gone. */
  const lives = new Map<WebSocket, Promise<void>>();
  app.addHook("onClose", async () => {
    for (const socket of lives.keys()) socket.terminate();
    await Promise.all(lives.values());
  });

  app.get("/api/language", { websocket: true }, (socket) => {
    const send = (event: LanguageEvent) => {
      sendOrHangUp(socket, event);
      if (event.type === "refused") socket.close();
    };
    if (lives.size >= limits.sockets) {
      return send({ type: "refused", message: `${limits.sockets} tabs use it already.` });
    }
    const opening = openSession({ runner, tenant, limits, seats, send });
    socket.on("message", async (data) => {
      const session = await opening;
      if (socket.readyState === socket.OPEN) session.receive(String(data));
    });
    const life = new Promise((closed) => socket.on("close", closed))
      .then(async () => (await opening).close())
      .finally(() => lives.delete(socket));
    lives.set(socket, life);
  });
}

/** A megabyte, so all sessions share it. */
let kernel: SessionOptions["kernel"] | undefined;

/** Loaded here, so that the first page does not wait for it. */
async function openSession(options: Omit<SessionOptions, "kernel">) {
  const { LanguageSession } = await import("../language/session.ts");
  const { readKernelSources } = await import("@ambience/image-builder/editing");
  kernel ??= readKernelSources();
  return new LanguageSession({ ...options, kernel });
}
