import { formatValue, type Interface, type Procedure } from "@ambience/lidl-lang";
import { deadlineHeader, identityHeader } from "./export-request.ts";
import { descriptionOf, type Schema, Schemas } from "./json-schema.ts";
import { callStatuses } from "./statuses.ts";

const failures = new Map([
  [400, "An argument is wrong, and `field` says which"],
  [401, "The token is missing, malformed, forged, expired or revoked"],
  [429, "Too many requests came from this address"],
  ...Object.values(callStatuses).map(({ status, meaning }) => [status, meaning] as const),
]);

const text = (description: string) => ({ type: "string", description });
const json = (schema: Schema) => ({ "application/json": { schema } });

const failureSchema = {
  type: "object",
  required: ["error", "message"],
  properties: {
    error: text("For programs, such as `timeout` or `bad_request`"),
    message: text("For people"),
    field: text("The argument that is wrong, such as `order.litres`"),
    reason: text("Why a token is refused, such as `expired`"),
  },
};

const header = (name: string, description: string) => ({
  name,
  in: "header",
  description,
  schema: { type: "string" },
});

const parameters = {
  identity: header(identityHeader, "An identity token, for a token that names its holder"),
  within: header(deadlineHeader, "The call's deadline, such as `500ms`"),
};

/** OpenAPI 3.1, as JSON, for the instances that one server exports. */
export function openApiDocument(node: string, served: ReadonlyMap<string, Interface>): string {
  const schemas = new Schemas();
  const paths = [...served].flatMap(([instance, { procedures }]) =>
    procedures.map((procedure) => [
      `/${instance}/${procedure.name}`,
      { post: operationOf(instance, procedure, schemas) },
    ]),
  );
  const responses = [...failures].map(([status, description]) => [
    status,
    { description, content: json({ $ref: "#/components/schemas/ambience-failure" }) },
  ]);
  return formatValue({
    openapi: "3.1.0",
    info: { title: `Exports of ${node}`, version: "1" },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    tags: [...served].map(([name, provided]) => ({ name, description: provided.name })),
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "From `ambience token`" },
      },
      parameters,
      responses: Object.fromEntries(responses),
      schemas: { ...Object.fromEntries(schemas.named), "ambience-failure": failureSchema },
    },
  });
}

function operationOf(instance: string, procedure: Procedure, schemas: Schemas): Schema {
  const refer = (section: string, name: string | number) => ({
    $ref: `#/components/${section}/${name}`,
  });
  return {
    operationId: `${instance}.${procedure.name}`,
    summary: procedure.name,
    ...descriptionOf(procedure),
    tags: [instance],
    parameters: Object.keys(parameters).map((name) => refer("parameters", name)),
    requestBody: {
      required: procedure.parameters.length > 0,
      content: json(schemas.ofFields(procedure.parameters)),
    },
    responses: {
      200: { description: "The result", content: json(schemas.of(procedure.result)) },
      ...Object.fromEntries([...failures.keys()].map((each) => [each, refer("responses", each)])),
    },
  };
}
