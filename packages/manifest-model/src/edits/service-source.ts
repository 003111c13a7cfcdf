// The C++ that is written for a user to go on from.

import { cppArgumentType, cppName, cppOwnedType, type Procedure } from "@ambience/lidl-lang";

/** As people write a type: without the `::` that generated code starts a name with. */
const plain = (type: string) => type.replace(/(?<![\w>])::/g, "");

/** The lines of a member function that has the procedure's signature, and ends in `failed`. */
export function procedureStub({ name, parameters, result }: Procedure, indent = "  "): string[] {
  const list = parameters.map(
    ({ name, type }) => `${plain(cppArgumentType(type))} ${cppName(name)}`,
  );
  const value = result.kind === "void" ? "" : plain(cppOwnedType(result));
  return [
    `ae::result<${value}> ${cppName(name)}(${list.join(", ")}) {`,
    `${indent}return ae::error::failed;`,
    "}",
  ];
}

/** A service's whole .cpp file. `members` follow `public:`, and end with a line break. */
export const serviceSource = (className: string, members: string) => `#include "service.hpp"

class ${className} : public ae::service {
 public:
${members}};

AE_SERVICE(${className});
`;
