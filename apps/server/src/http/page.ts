import { basename, dirname } from "node:path";
import fastifyStatic, { type FastifyStaticOptions } from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { addSchemaRoute } from "./schemas.ts";

/** Serves the built studio. `at` is a second address of the page. */
export async function page(
  app: FastifyInstance,
  { root, at = "/home" }: { root: string; at?: string },
): Promise<void> {
  await app.register(fastifyStatic, staticOptions(root));
  app.get(at, (_request, reply) => reply.sendFile("index.html"));
  addSchemaRoute(app);
}

export function staticOptions(root: string): FastifyStaticOptions {
  return {
    root,
    dotfiles: "ignore",
    cacheControl: false,
    setHeaders(reply, path) {
      // Vite names what is in assets/ by its content.
      const hashed = basename(dirname(path)) === "assets";
      reply.header("cache-control", hashed ? "max-age=31536000, immutable" : "no-cache");
    },
  };
}
