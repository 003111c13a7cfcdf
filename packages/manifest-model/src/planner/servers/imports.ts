// Outside REST services, as instances that have no code.

import {
  encodeMessage,
  type Interface,
  type Procedure,
  resultFields,
  type Type,
  typeName,
} from "@ambience/lidl-lang";
import { isLoopback } from "../../address.ts";
import { blanksIn, fillBlanks, hasBody, secretPrefix } from "../../blanks.ts";
import { idOf } from "../../names.ts";
import type {
  HttpMethod,
  ImportedProcedure,
  PlannedImport,
  PlannedInstance,
  ServiceDefinition,
} from "../../plan/types.ts";
import type { WrittenImport } from "../../project/manifest.ts";
import { manifestKeys } from "../../project/manifest-keys.ts";
import { type Interfaces, readInterface } from "../../project/services.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote, suggest } from "../../yaml/report.ts";
import type { Entry, Scalar } from "../../yaml/tree.ts";
import { readValue } from "../../yaml/values.ts";
import { readVia, type Topology } from "../topology.ts";

export const httpMethods: HttpMethod[] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/** Those that frame a request, which is the HTTP client's job. */
const reservedHeaders = /^(host|connection|content-length|transfer-encoding|upgrade|expect)$/i;
const secretHeaders = /authorization|cookie|token|secret|api-?key/i;

export interface Import {
  instance: PlannedInstance;
  service: ServiceDefinition;
}

/** Nothing if its interface or its node is faulty. */
export function planImport(
  reader: Reader,
  { name: key, fields }: WrittenImport,
  interfaces: Interfaces,
  topology: Topology,
): Import | undefined {
  const provided = readInterface(reader, fields.implements, interfaces);
  const node = readVia(reader, fields.via, topology);
  const url = readUrl(reader, fields.url);
  const headers = reader.entries(fields.headers).flatMap((each) => readHeader(reader, each) ?? []);
  if (!provided || node === undefined) return undefined;
  const procedures = readProcedures(reader, fields, provided);
  const imported = { url: url?.href.replace(/\/+$/, "") ?? "", headers, procedures };
  if (fields.url && url && leaksSecrets(url, imported)) {
    const message = `anyone on the network can read the secrets that ${quote(key.text)} sends`;
    reader.warning(fields.url.value, "secrets-in-clear", message, "use an https:// address");
  }
  const [name, location] = [key.text, reader.locate(key)];
  const service = `import.${name}`;
  const group = `${node}.imports`;
  return {
    instance: { name, id: idOf(name), service, group, node, config: [], imported, location },
    service: { name: service, folder: "", implements: provided, needs: [], config: [], location },
  };
}

function readUrl(reader: Reader, entry: Entry | undefined): URL | undefined {
  const written = reader.scalar(entry, "a URL");
  if (!written) return undefined;
  // It is never quoted, as it may hold a password.
  const refuse = (message: string, hint: string) => reader.error(written, "bad-url", message, hint);
  const text = written.text.trim();
  if (/[?#{}]/.test(text)) {
    const hint = "put a query or a {parameter} in the 'path' of each of its 'procedures'";
    return refuse("'url' cannot have a query, a fragment or braces", hint);
  }
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) {
    return refuse("'url' is not an http or https URL", "write one such as https://example.com/v1");
  }
  const url = new URL(text);
  if (!url.username && !url.password) return url;
  const hint = `add 'headers: { Authorization: "Basic \${${secretPrefix}NAME}" }' instead`;
  return refuse("'url' cannot hold a name or a password", hint);
}

function leaksSecrets({ protocol, hostname }: URL, { headers, procedures }: PlannedImport) {
  if (protocol === "https:" || isLoopback(hostname)) return false;
  const templates = [...headers.map(({ value }) => value), ...procedures.map(({ path }) => path)];
  return templates.flatMap(blanksIn).some(({ kind }) => kind === "secret");
}

function readHeader(reader: Reader, entry: Entry) {
  const name = entry.key.text;
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || reservedHeaders.test(name)) {
    const message = `${quote(name)} is not a header that an import can set`;
    return reader.error(entry.key, "bad-header", message);
  }
  const value = reader.scalar(entry, "text");
  if (!value) return undefined;
  if (!/^[ -~]*$/.test(value.text)) {
    return reader.error(value, "bad-header", `the header ${quote(name)} must be one line of ASCII`);
  }
  if (!checkSecrets(reader, value) && secretHeaders.test(name)) {
    const message = `${quote(name)} looks like a secret, and a manifest gets shared`;
    const hint = `write "\${${secretPrefix}NAME}" in its place, and set that environment variable`;
    reader.warning(value, "secret-in-manifest", message, hint);
  }
  return { name, value: value.text };
}

/** Says whether the template has any. */
function checkSecrets(reader: Reader, template: Scalar): boolean {
  const secrets = blanksIn(template.text).filter(({ kind }) => kind === "secret");
  for (const { name } of secrets) {
    if (name.startsWith(secretPrefix) && /^\w+$/.test(name)) continue;
    const message = `a manifest cannot read the environment variable ${quote(name)}`;
    const hint = `use a name that starts with ${secretPrefix}, of letters, digits and '_'`;
    reader.error(template, "bad-secret", message, hint);
  }
  return secrets.length > 0;
}

function readProcedures(
  reader: Reader,
  fields: WrittenImport["fields"],
  { procedures }: Interface,
): ImportedProcedure[] {
  const names = procedures.map(({ name }) => name);
  const requests = reader.fields(fields.procedures, names, [], "procedure");
  const answers = reader.fields(fields.simulated, names, [], "procedure");
  return procedures.map((procedure) => {
    const answer = answers[procedure.name];
    const value = answer && readValue(reader, answer, procedure.result);
    return {
      name: procedure.name,
      ...readRequest(reader, requests[procedure.name], procedure),
      ...(value !== undefined && {
        simulated: [...encodeMessage(resultFields(procedure), { ret0: value })],
      }),
    };
  });
}

function readRequest(reader: Reader, entry: Entry | undefined, { name, parameters }: Procedure) {
  const fields = reader.fields(entry, manifestKeys.request);
  const verb = reader.scalar(fields.method, "a method such as GET");
  const method = httpMethods.find((each) => each === (verb?.text.toUpperCase() ?? "POST"));
  if (verb && !method) reader.unknown(verb, "method", httpMethods);
  const path = reader.scalar(fields.path, "a path such as /items/{id}");
  const inPath = path ? checkPath(reader, path, parameters) : [];

  const inQuery = method && !hasBody(method) ? parameters : [];
  const misfit = inQuery.find(
    (each) => !inPath.includes(each.name) && !isWord(elementOf(each.type)),
  );
  if (verb && misfit) {
    const message = `${method} has no body, and '${misfit.name}' (${typeName(misfit.type)}) does not fit in a query`;
    const hint = "a query takes numbers, bools, strings and enums, and lists of them";
    reader.error(verb, "bad-method", message, hint);
  }
  return { method: method ?? "POST", path: path?.text ?? `/${name}` };
}

/** Gives the parameters that the path holds. */
function checkPath(reader: Reader, path: Scalar, parameters: Procedure["parameters"]): string[] {
  const fixed = fillBlanks(path.text, () => "x");
  if (!path.text.startsWith("/") || /[{}#\\\s\p{Cc}]|\/\.\.?([/?]|$)/u.test(fixed)) {
    const hint = "start it with '/', close each '{', and leave out spaces, '#', '\\' and '..'";
    reader.error(path, "bad-path", `${quote(path.text)} is not a path`, hint);
  }
  checkSecrets(reader, path);
  const known = parameters.map(({ name }) => name);
  const names = blanksIn(path.text).flatMap(({ kind, name }) => (kind === "parameter" ? name : []));
  for (const name of names) {
    const type = parameters.find((each) => each.name === name)?.type;
    if (!type) {
      const hint = suggest(name, known) ?? "add it to the procedure in lidl";
      reader.error(path, "unknown-parameter", `unknown parameter ${quote(name)}`, hint);
    } else if (!isWord(type)) {
      const message = `'${name}' (${typeName(type)}) does not fit in a path`;
      reader.error(path, "bad-path", message, "a path takes numbers, bools, strings and enums");
    }
  }
  return names;
}

const isWord = ({ kind }: Type) => kind === "scalar" || kind === "string" || kind === "enum";

/** A query repeats a name for each element, and leaves out an empty optional. */
function elementOf(type: Type): Type {
  if (type.kind === "optional") return elementOf(type.value);
  return type.kind === "vector" || type.kind === "array" ? type.element : type;
}
