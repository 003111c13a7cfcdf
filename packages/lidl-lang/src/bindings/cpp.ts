import type { Schema } from "../check/schema.ts";
import { cppComment } from "../cpp/comments.ts";
import { cppDefinitions } from "../cpp/definitions.ts";
import { cppName, escapeName } from "../cpp/identifiers.ts";
import { cppArgumentType, cppDescriptor, cppOwnedType, declaredName } from "../cpp/spelling.ts";
import { hashName, words } from "../names.ts";
import type { Interface, Procedure } from "../types.ts";
import { contentsOf } from "./contents.ts";
import { docLines, indent, memberDocs, notice } from "./text.ts";

/** Gives the text of `wire/*.hpp`, from the kernel, or of a header in runtime/. */
export type ReadHeader = (path: string) => string;

/** One header with the schema's types and clients, which needs only the standard library. */
export function cppHeader(schema: Schema, read: ReadHeader): string {
  const { types, services } = contentsOf(schema);
  const inlined = new Set<string>();
  const inline = (path: string): string => {
    if (inlined.has(path)) return "";
    inlined.add(path);
    return read(path)
      .replace(/^\/\/ IWYU.*\n/gm, "")
      .replace(/^#include "(.+)"\n/gm, (_, included) => inline(included));
  };
  const parts = [
    `// ${notice}\n// The library comes first. The schema's own part starts at "${ownPart}".\n`,
    inline(services.length > 0 ? "rest.hpp" : "wire/wire.hpp"),
    `// ${ownPart}.\n`,
    ...cppDefinitions(types).map(guarded),
    ...services.map((service) => guarded(`${procedures(service)}\n${client(service)}`)),
    ...(services.length > 0 ? [`#ifdef AE_PLAIN_HTTP\n${inline("plain_http.hpp")}#endif\n`] : []),
  ];
  return parts.join("\n");
}

const ownPart = "Types and clients";

/**
 * Two headers may share an import. A guard is a hash of its code, so two versions of one type are
 * a redefinition, rather than the first standing in for both.
 */
function guarded(text: string): string {
  const code = text.replace(/^ *\/\/\/.*\n/gm, "");
  const hashes = [hashName(code), hashName(`${code}.`)];
  const guard = `AE_LIDL_${hashes.map(hex).join("").toUpperCase()}`;
  return `#ifndef ${guard}\n#define ${guard}\n${text}#endif\n`;
}

const hex = (word: number) => word.toString(16).padStart(8, "0");

function inNamespace(namespace: string, lines: string[]): string {
  return [`namespace ${namespace} {`, ...lines, `}  // namespace ${namespace}\n`].join("\n");
}

/** It lies beside the service's implicit types. */
function proceduresNamespace({ name }: Interface): string {
  const implied = { name: `${name}::procedures`, impliedBy: name };
  return `${declaredName({ kind: "struct", fields: [], ...implied }).namespace}::procedures`;
}

const aliasOf = ({ name }: Procedure) => escapeName(name, words("std"));

function procedures(service: Interface): string {
  const aliases = service.procedures.map((procedure) => {
    const types = [procedure.result, ...procedure.parameters.map(({ type }) => type)];
    const parts = [`0x${hex(procedure.fingerprint)}`, ...types.map(cppDescriptor)];
    return `using ${aliasOf(procedure)} = ::ae::rest::procedure<\n    ${parts.join(",\n    ")}>;`;
  });
  return inNamespace(proceduresNamespace(service), aliases);
}

function client(service: Interface): string {
  const { namespace, name } = declaredName({ kind: "struct", name: service.name, fields: [] });
  return inNamespace(namespace, [
    ...comment(service.doc, `Calls an export of \`${service.name}\`.`),
    `class ${name} {`,
    " public:",
    `  explicit ${name}(::ae::rest::connection to) : _to(std::move(to)) {}`,
    ...service.procedures.flatMap((each) => ["", ...indent(method(service, name, each), 2)]),
    "",
    " private:",
    "  ::ae::rest::connection _to;",
    "};",
  ]);
}

function method(service: Interface, self: string, procedure: Procedure): string[] {
  const { name, parameters, result, doc } = procedure;
  // A function cannot have its class's name. Longer names make way, so that two never become one.
  const spelled = cppName(name).replace(new RegExp(`^${self}_*$`), "$&_");
  const taken = parameters.map((each) => `${cppArgumentType(each.type)} ${cppName(each.name)}`);
  const given = ["_to", `"${name}"`, ...parameters.map((each) => cppName(each.name))];
  const returned = result.kind === "void" ? "" : cppOwnedType(result);
  return [
    ...comment(doc, memberDocs(parameters)),
    `::ae::rest::result<${returned}> ${spelled}(${taken.join(", ")}) const {`,
    `  return ::ae::rest::call<::${proceduresNamespace(service)}::${aliasOf(procedure)}>(`,
    `      ${given.join(", ")});`,
    "}",
  ];
}

function comment(...paragraphs: (string | undefined)[]): string[] {
  const lines = docLines(...paragraphs);
  return lines.length > 0 ? cppComment({ doc: lines.join("\n") }) : [];
}
