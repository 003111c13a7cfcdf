export { schemaOfService } from "./contents.ts";
export { cppHeader } from "./cpp.ts";
export { typeLayouts } from "./layouts.ts";
export { pythonModule } from "./python.ts";
export { typeScriptModule } from "./typescript.ts";
