// Loaded on the first download, since it holds the clients' runtimes.

import type { Interface } from "@ambience/lidl-lang";
import { pythonModule, schemaOfService, typeScriptModule } from "@ambience/lidl-lang/bindings";
import pythonRuntime from "@ambience/lidl-lang/runtime/client.py?raw";
import typeScriptRuntime from "@ambience/lidl-lang/runtime/client.ts?raw";

export function clientText(service: Interface, extension: "ts" | "py"): string {
  const schema = schemaOfService(service);
  return extension === "ts"
    ? typeScriptModule(schema, typeScriptRuntime)
    : pythonModule(schema, pythonRuntime);
}
