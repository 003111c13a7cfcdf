// The routes of the studio's server, and what travels over them. Any refusal is a `Failure`.

export * from "./builds.ts";
export * from "./field.ts";
export * from "./history.ts";
export * from "./home.ts";
export * from "./join.ts";
export * from "./lab.ts";
export * from "./language.ts";
export * from "./lessons.ts";
export * from "./live.ts";
export * from "./mesh.ts";
export * from "./paths.ts";
export * from "./project.ts";
export { manifestName } from "./shapes.ts";
export * from "./tokens.ts";

export interface Failure {
  message: string;
}
