import { cppArgumentType, cppName, cppOwnedType, type Interface } from "@ambience/lidl-lang";
import { identifierFor, Names } from "../names.ts";

/** C++ that compiles, and whose procedures all end in `failed` until they are written. */
export function skeleton(service: string, { name, procedures }: Interface): string {
  const members = new Names(procedures.map((each) => each.name));
  // The suffix keeps the class clear of keywords, namespaces and the C library.
  const className = members.take(`${identifierFor(service)}_service`.replace(/_+/g, "_"));
  const methods = procedures.map(({ name, parameters, result }) => {
    const list = parameters.map((each) => `${cppArgumentType(each.type)} ${cppName(each.name)}`);
    const head = `ae::result<${cppOwnedType(result)}> ${cppName(name)}(${list.join(", ")})`;
    return `  ${head} {\n    return ae::error::failed;\n  }\n`;
  });
  const body = methods.length > 0 ? `\n public:\n${methods.join("\n")}` : "";
  return `#include "service.hpp"

// A skeleton of ${name}. Each procedure fails until you write it.
class ${className} : public ae::service {${body}};

AE_SERVICE(${className});
`;
}
