import { publishedSchemas } from "@ambience/manifest-model/schemas";
import type { FastifyInstance, RouteShorthandOptions } from "fastify";

/** The JSON Schemas of a project's YAML, for other editors. */
export function addSchemaRoute(app: FastifyInstance, options: RouteShorthandOptions = {}): void {
  const schemas = publishedSchemas();
  app.get<{ Params: { file: string } }>("/schemas/:file", options, ({ params }, reply) => {
    const text = schemas.get(params.file);
    return text ? reply.type("application/schema+json").send(text) : reply.callNotFound();
  });
}
