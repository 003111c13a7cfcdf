import { checkLidl, hasErrors } from "@ambience/lidl-lang";
import { loadPictures } from "../devices/pictures.ts";
import { library } from "../library/library.ts";
import { planManifest } from "../planner/plan.ts";
import { withBalancers } from "../planner/servers/balancers.ts";
import { checkSleep } from "../planner/sleep.ts";
import { Reader } from "../yaml/reader.ts";
import { Report, suggest } from "../yaml/report.ts";
import { defaultDeployment, interfaceFiles, manifestFiles } from "./files.ts";
import { readManifest } from "./manifest.ts";
import { plainManifest } from "./plain-manifest.ts";
import { type Interfaces, loadServices, type Services } from "./services.ts";
import type { Project, ProjectFiles } from "./types.ts";

export interface LoadOptions {
  deployment?: string;
  /** Such as `shed.led`. They are put in their nodes' images as if the manifest listed them. */
  devices?: string[];
}

/** Checks a project and plans one of its deployments. Every fault is a diagnostic, never a throw. */
export function loadProject(files: ProjectFiles, options: LoadOptions = {}): Project {
  const lidl = checkInterfaces(files);
  const { schema } = lidl;
  const interfaces = { schema, library: library.schema, complete: !hasErrors(lidl.diagnostics) };
  const loaded = loadServices(files, interfaces);
  const deployment = loadDeployment(
    files,
    options.deployment ?? defaultDeployment,
    new Map([...library.services, ...loaded.services]),
    interfaces,
    options.devices ?? [],
  );
  const hasCamera = deployment.plan?.instances.some(({ device }) => device?.kind === "camera");
  const album = hasCamera ? loadPictures(files) : undefined;
  if (album && deployment.plan) deployment.plan.pictures = album.pictures;
  const diagnostics = [lidl, loaded, deployment, album].flatMap((part) => part?.diagnostics ?? []);
  return {
    diagnostics,
    schema,
    services: [...loaded.services.values()].flatMap((service) => service?.definition ?? []),
    manifest: deployment.manifest,
    bindings: deployment.plan?.bindings ?? [],
    plan: hasErrors(diagnostics) ? undefined : deployment.plan,
  };
}

export function checkInterfaces(files: ProjectFiles) {
  const sources = new Map(interfaceFiles(files).map((path) => [path, files.get(path) ?? ""]));
  return checkLidl(sources, { searchPaths: ["interfaces"] });
}

function loadDeployment(
  files: ProjectFiles,
  file: string,
  services: Services,
  interfaces: Interfaces,
  devices: string[],
): Pick<Project, "diagnostics" | "manifest" | "plan"> {
  const text = files.get(file);
  if (text === undefined) {
    const report = new Report(file, "");
    const hint = suggest(file, manifestFiles(files)) ?? "'ambience new' creates a project";
    report.error({ start: 0, end: 0 }, "missing-file", `the project has no ${file}`, hint);
    return { diagnostics: report.diagnostics };
  }
  const reader = new Reader(file, text);
  const written = readManifest(reader);
  if (!written) return { diagnostics: reader.diagnostics };
  const manifest = plainManifest(reader, written, interfaces);
  const whole = withBalancers(reader, written, manifest, services);
  const plan = planManifest(reader, whole.written, whole.services, interfaces, devices);
  checkSleep(reader, whole.written, plan, files);
  return { diagnostics: reader.diagnostics, manifest, plan };
}
