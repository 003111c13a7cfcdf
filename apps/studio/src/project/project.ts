// The open project: its documents, and what is worked out from their text.

import type { Diagnostic } from "@ambience/lidl-lang";
import {
  type Binding,
  defaultDeployment,
  inNameOrder,
  isManifestFile,
  loadProject,
  type Manifest,
  manifestFiles,
  type Project,
  type ProjectFiles,
  type ServiceDefinition,
} from "@ambience/manifest-model";
import type { FileChange, ProjectSnapshot } from "@ambience/studio-api";
import { create } from "zustand";
import { Documents } from "../documents/documents.ts";
import { keepDrafts } from "../documents/drafts.ts";
import { Sync } from "../documents/sync.ts";
import { fetchProject, followSocket, saveFile } from "../server.ts";
import { closeFile, notify } from "../shell/view.ts";
import { type Layout, layoutFileOf, parseLayout } from "./layout.ts";
import { isScenario, loadScenarios, type Scenarios } from "./scenarios.ts";

export const documents = new Documents();
export const sync = new Sync(documents, { fetchProject, saveFile });

/** What the canvas draws. While a file is broken, it holds what that file last said. */
export interface Model {
  manifest: Manifest;
  services: ServiceDefinition[];
  bindings: Binding[];
  /** The names of those that the project's own lidl files declare. */
  interfaces: string[];
}

interface ProjectState {
  /** What the browser keeps things under for this project. */
  id: string;
  name: string;
  /** The manifest that is drawn, built, flashed and run. */
  deployment: string;
  files: ProjectFiles;
  /** The files that a build reads. A new map only when one of them has changed. */
  sources: ProjectFiles;
  project: Project;
  model: Model;
  /** Where that deployment's positions are saved. */
  layoutFile: string;
  layout: Layout;
  layoutProblem?: Diagnostic;
  scenarios: Scenarios;
}

const emptyManifest: Manifest = {
  networks: [],
  nodes: [],
  groups: [],
  instances: [],
  imports: [],
  exports: [],
};
const emptyModel: Model = { manifest: emptyManifest, services: [], bindings: [], interfaces: [] };

export const useProject = create<ProjectState>(() => ({
  id: "",
  name: "",
  deployment: "",
  files: new Map(),
  sources: new Map(),
  project: loadProject(new Map()),
  model: emptyModel,
  layoutFile: "",
  layout: parseLayout(undefined).layout,
  scenarios: { suite: [], problems: [], steps: [] },
}));

export function isSource(path: string, deployment = useProject.getState().deployment): boolean {
  return path === deployment || /^(interfaces|pictures|services)\//.test(path);
}

/** It is settled before anything is drawn, so a component need not follow it. */
export const isReadOnly = () => documents.isReadOnly;

export function isUnreadable(path: string): boolean {
  return sync.store.getState().unreadable.some(({ file }) => file === path);
}

export function changedPaths(a: ProjectFiles, b: ProjectFiles): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));
}

/** A typo in an interface unbinds its services. Their wires stay as they were, until they are edited. */
function lingeringBindings(last: Model, manifest: Manifest, broken: ServiceDefinition[]) {
  if (broken.length === 0) return [];
  const named = ({ instances }: Manifest, name: string) => instances.find((it) => it.name === name);
  return last.bindings.filter(({ client, slot, server }) => {
    const [before, now] = [last.manifest, manifest].map((each) => {
      const [from, to] = [named(each, client), named(each, server)];
      return [from?.in, from?.deps[slot], to?.in].join();
    });
    const services = [client, server].map((name) => named(manifest, name)?.service);
    return before === now && broken.some(({ name }) => services.includes(name));
  });
}

function remodel(last: Model, project: Project, files: ProjectFiles): Model {
  const broken = last.services.filter(
    ({ name, location }) =>
      files.has(location.file) && !project.services.some((service) => service.name === name),
  );
  return {
    manifest: project.manifest ?? last.manifest,
    services: inNameOrder([...project.services, ...broken]),
    bindings: project.manifest
      ? [...project.bindings, ...lingeringBindings(last, project.manifest, broken)]
      : last.bindings,
    interfaces: project.schema.interfaces.map(({ name }) => name),
  };
}

/** Where the canvas goes if the deployment that it shows is deleted, or renamed by an undo. */
function survivor(deployment: string, before: ProjectFiles, files: ProjectFiles): string {
  if (files.has(deployment) || !before.has(deployment) || deployment === defaultDeployment) {
    return deployment;
  }
  return manifestFiles(files).find((path) => !before.has(path)) ?? defaultDeployment;
}

function derive(files: ProjectFiles, deployment: string): void {
  const state = useProject.getState();
  const changed = changedPaths(state.files, files);
  const hasSwitched = deployment !== state.deployment;
  if (changed.length === 0 && !hasSwitched) return;
  const isBuilt = (path: string) => isSource(path, deployment);

  const next = { ...state, files, deployment, layoutFile: layoutFileOf(deployment) };
  // Until something is moved in it, a deployment is laid out as the default one is.
  const positions = [next.layoutFile, layoutFileOf(defaultDeployment)];
  if (hasSwitched || changed.some((path) => positions.includes(path))) {
    const file = positions.find((path) => files.has(path)) ?? next.layoutFile;
    const { layout, problem } = parseLayout(files.get(file), file);
    next.layout = layout;
    next.layoutProblem = file === next.layoutFile ? problem : undefined;
  }
  if (hasSwitched || changed.some(isBuilt)) {
    next.sources = new Map([...files].filter(([path]) => isBuilt(path)));
    next.project = loadProject(files, { deployment });
    const last = hasSwitched ? { ...emptyModel, services: state.model.services } : state.model;
    next.model = remodel(last, next.project, files);
  }
  if (hasSwitched || changed.some((path) => isBuilt(path) || isScenario(path))) {
    const { plan } = next.project;
    next.scenarios = plan
      ? loadScenarios(files, deployment, plan)
      : { suite: [], problems: [], steps: state.scenarios.steps };
  }
  useProject.setState(next);
  for (const path of changed) {
    if (!files.has(path) && path !== deployment) closeFile(path);
  }
}

export function followDocuments(): void {
  const state = useProject.getState();
  const files = new Map(
    documents.all().flatMap(([path, { text }]) => (text === null ? [] : [[path, text] as const])),
  );
  derive(files, survivor(state.deployment, state.files, files));
}

/** Makes another manifest the one that is drawn, built, flashed and run. */
export function chooseDeployment(deployment: string): void {
  derive(useProject.getState().files, deployment);
}

function onFull(): void {
  notify("The browser has no room to keep unsaved edits. Stay on this page until they are saved.");
}

/** `wanted` is the deployment to start on, if the project has it. */
export async function openProject(wanted: string | null): Promise<ProjectSnapshot> {
  const snapshot = await fetchProject();
  const { id, name, files } = snapshot;
  const found = files.find(({ path }) => path === wanted && isManifestFile(path));
  useProject.setState({ id, name });
  chooseDeployment(found?.path ?? snapshot.deployment);
  documents.store.subscribe(followDocuments);
  sync.load(snapshot);
  if (snapshot.isReadOnly) documents.isReadOnly = true;
  else keepDrafts(documents, localStorage, id, onFull);
  // Changes may have been missed before the socket opened, and after it was lost.
  followSocket<FileChange>("/api/changes", {
    onOpen: () => void sync.refresh(),
    onMessage: (change) => sync.announce(change),
    onLoss: () => void sync.refresh(),
  });
  // A tab that is being left may never run its timers again.
  document.addEventListener("visibilitychange", () => void sync.flush());
  return snapshot;
}
