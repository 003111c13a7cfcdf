import { checkLidl, hasErrors } from "@ambience/lidl-lang";
import { checkInterfaces } from "../project/project.ts";
import type { ProjectFiles } from "../project/types.ts";
import { quote } from "../yaml/report.ts";
import { EditError, requireValidName } from "./edit-error.ts";
import { firstFree } from "./free-name.ts";
import { serviceSource } from "./service-source.ts";

/** A small working service, with an interface of its own, that clashes with none of `files`. */
export function newServiceFiles(name: string, files: ProjectFiles): [path: string, text: string][] {
  requireValidName(name);
  requireNoService(name, files);
  const paths = new Set([...files.keys()].map((path) => path.toLowerCase()));
  const folder = `services/${name}`;
  const identifier = name.replace(/[-_]+/g, "_").replace(/_$/, "");
  const declared = new Set(checkInterfaces(files).schema.declarations.map((each) => each.name));
  const interfaceName = firstFree(
    identifier,
    (each) =>
      !paths.has(`interfaces/${each.toLowerCase()}.lidl`) &&
      !declared.has(`app::${each}`) &&
      !isReserved(each),
  );
  return [
    [`interfaces/${interfaceName}.lidl`, lidlText(interfaceName)],
    [`${folder}/service.yaml`, `implements: app::${interfaceName}\n`],
    // The suffix keeps the class clear of keywords, namespaces and the C library.
    [`${folder}/${name}.cpp`, serviceSource(`${identifier}_service`, members)],
  ];
}

export function requireNoService(name: string, files: ProjectFiles): void {
  // Some file systems ignore case.
  const folder = `services/${name.toLowerCase()}/`;
  if ([...files.keys()].some((path) => path.toLowerCase().startsWith(folder))) {
    throw new EditError(`There is already a service named ${quote(name)}.`);
  }
}

function isReserved(interfaceName: string): boolean {
  return hasErrors(checkLidl(new Map([["new.lidl", lidlText(interfaceName)]])).diagnostics);
}

const lidlText = (interfaceName: string) => `namespace app;

service ${interfaceName} {
    /// Adds to a running total, and returns the total.
    add(amount: u32) -> u32;
}
`;

const members = `  std::uint32_t add(std::uint32_t amount) {
    total_ += amount;
    ae::log("the total is", total_);
    return total_;
  }

 private:
  std::uint32_t total_ = 0;
`;
