// JSON Schemas of the YAML that users write. test/schemas.test.ts holds them to the checker.

import { deployment } from "./deployment.ts";
import { lesson } from "./lesson.ts";
import { scenario } from "./scenario.ts";
import { service } from "./service.ts";
import type { Shape } from "./shape.ts";

export type { ProjectPart, Shape } from "./shape.ts";

const patternProperties = { "^x-": { description: "A place to define anchors." } };

export const schemas = { deployment, service, scenario, lesson };

export function schemaFor(path: string): Shape | undefined {
  if (/(^|\/)(tests|checks|hidden)\/[^/]+\.ya?ml$/.test(path) && !path.startsWith("services/")) {
    return scenario;
  }
  if (/(^|\/)deployment(-[^/]+)?\.yaml$/.test(path)) return deployment;
  if (/(^|\/)service\.yaml$/.test(path)) return service;
  return /(^|\/)lesson\.yaml$/.test(path) ? lesson : undefined;
}

/** The text of each by its file's name, with only the keywords that every validator knows. */
export function publishedSchemas(): Map<string, string> {
  const standard = (key: string, value: unknown) => (key === "fromProject" ? undefined : value);
  const $schema = "http://json-schema.org/draft-07/schema#";
  return new Map(
    Object.entries(schemas).map(([name, shape]) => [
      `${name}.schema.json`,
      `${JSON.stringify({ $schema, ...shape, patternProperties }, standard, 2)}\n`,
    ]),
  );
}
