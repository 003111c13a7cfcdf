import type { Interface } from "@ambience/lidl-lang";
import { procedureStub, serviceSource } from "@ambience/manifest-model";
import { identifierFor, Names } from "../names.ts";

/** C++ that compiles, and whose procedures all end in `failed` until they are written. */
export function skeleton(service: string, { name, procedures }: Interface): string {
  const members = new Names(procedures.map((each) => each.name));
  // The suffix keeps the class clear of keywords, namespaces and the C library.
  const className = members.take(`${identifierFor(service)}_service`.replace(/_+/g, "_"));
  const blocks = [
    [`// A skeleton of ${name}. Each procedure fails until you write it.`],
    ...procedures.map((procedure) => procedureStub(procedure)),
  ];
  const texts = blocks.map((lines) => lines.map((line) => `  ${line}\n`).join(""));
  return serviceSource(className, texts.join("\n"));
}
