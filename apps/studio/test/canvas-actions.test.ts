// The canvas's actions on the real documents and history, with no page.

import type { Entity, ManifestEdit } from "@ambience/manifest-model";
import { beforeEach, expect, test } from "vitest";
import { finishMove, nudgeSelection } from "../src/canvas/actions/positions.ts";
import { useRemoval } from "../src/canvas/actions/questions.ts";
import {
  copyOfSelection,
  duplicateSelection,
  paste,
  remove,
  removeSelection,
  selectAll,
  selectedPlace,
  selectedThings,
} from "../src/canvas/actions/selection.ts";
import { canvasCommands } from "../src/canvas/commands.ts";
import { add } from "../src/canvas/dragging/drag.ts";
import { boxesOf } from "../src/canvas/layout/drawing.ts";
import { currentDrawing } from "../src/canvas/scene.ts";
import { networkSections } from "../src/inspector/hardware-fields.ts";
import { editManifest, rename } from "../src/project/actions.ts";
import {
  chooseDeployment,
  documents,
  followDocuments,
  useProject,
} from "../src/project/project.ts";
import { addSlot } from "../src/project/slots.ts";
import { serversOf } from "../src/project/wiring.ts";
import { select, useView } from "../src/shell/view.ts";
import { farm, filesOf } from "./support/farm.ts";

// Not the default one, so that an action which assumes that name fails.
const deployment = "deployment-field.yaml";
const layout = '{ "format": 1, "nodes": { "shed": { "x": 0, "y": 0 } } }';
const original = filesOf().set(deployment, farm).set("layout.json", layout);

const node = (name: string): Entity => ({ kind: "node", name });
const instance = (name: string): Entity => ({ kind: "instance", name });
const drivers: Entity = { kind: "group", name: "drivers" };
const files = () => useProject.getState().files;
const changedFiles = () =>
  [...files().keys()].filter((path) => files().get(path) !== original.get(path));
const rectOf = (name: string) =>
  boxesOf(currentDrawing()).find(({ entity }) => entity.name === name)?.rect;

documents.store.subscribe(followDocuments);
beforeEach(() => {
  documents.store.setState({ documents: new Map(), undoSteps: [], redoSteps: [] });
  documents.receive([...original].map(([path, text]) => [path, { text, revision: "1" }]));
  chooseDeployment(deployment);
  useRemoval.setState({ pending: undefined });
  select();
});

test.each<[string, Entity[], () => unknown]>([
  ["adding", [drivers], () => add({ kind: "new-instance", service: "probe" })],
  [
    "moving in",
    [],
    () => editManifest({ type: "move-instance", instance: "thermostat", in: "drivers" }),
  ],
  ["moving out", [], () => editManifest({ type: "move-instance", instance: "probe", in: "hub" })],
  [
    "rewiring",
    [],
    () => editManifest({ type: "wire", client: "lamp", slot: "led", server: "shed.led" }),
  ],
  ["duplicating", [instance("probe"), instance("lamp")], duplicateSelection],
  ["duplicating a node", [node("shed")], duplicateSelection],
  ["deleting", [], () => remove([instance("probe"), instance("lamp")])],
  ["deleting a node", [], () => remove([node("shed"), drivers])],
  ["renaming", [], () => rename(instance("probe"), "gauge")],
  ["renaming a node", [], () => rename(node("shed"), "barn")],
  ["renaming a service", [], () => rename({ kind: "service", name: "probe" }, "gauge")],
])("%s is one step, which keeps comments and undoes exactly", (_, selected, act) => {
  select(...selected);
  act();
  const after = files();
  expect(after.get(deployment)).not.toBe(farm);
  expect(after.get(deployment)).toContain("# by the door");
  expect(documents.store.getState().undoSteps).toHaveLength(1);
  documents.travel("undo");
  expect(files()).toEqual(original);
  documents.travel("redo");
  expect(files()).toEqual(after);
});

test("a rename reaches the other deployment, its layout and the scenario", () => {
  const place = rectOf("shed");
  rename(node("shed"), "barn");
  rename({ kind: "network", name: "usb" }, "cable");
  expect(changedFiles().sort()).toEqual([
    deployment,
    "deployment.yaml",
    "layout.json",
    "tests/day.yaml",
  ]);
  expect(rectOf("barn")).toEqual(place);
});

test("the editor's tabs follow a service that is renamed", () => {
  const open = (path: string) => ({ openFiles: [deployment, path], activeFile: path });
  useView.setState(open("services/probe/probe.cpp"));
  rename({ kind: "service", name: "probe" }, "gauge");
  expect(useView.getState()).toMatchObject(open("services/gauge/gauge.cpp"));
});

test("moving boxes changes one line of the layout for each, and nothing that a build reads", () => {
  const { sources } = useProject.getState();
  finishMove({ keys: new Set(["node:tab"]), by: { x: 80, y: 0 } });
  const lines = () => files().get("layout-field.json")?.split("\n") ?? [];
  const before = lines();
  select(node("tab"), { kind: "network", name: "web" });
  nudgeSelection({ x: 16, y: 0 });
  expect(lines().filter((line, index) => line !== before[index])).toEqual([
    expect.stringContaining('"tab"'),
    expect.stringContaining('"web"'),
  ]);
  expect(changedFiles()).toEqual(["layout-field.json"]);
  expect(useProject.getState().sources).toBe(sources);
});

test("a network's setting is written once, and the plan that every node is built from follows", () => {
  const [usb] = useProject.getState().model.manifest.networks;
  const fields = usb ? networkSections(usb).flatMap((section) => section.fields) : [];
  const mtu = fields.find(({ label }) => label === "Largest frame");
  const planned = () => useProject.getState().project.plan?.networks[0];
  const before = planned();
  if (mtu?.control === "text") editManifest(mtu.change("120") as ManifestEdit[]);
  expect(changedFiles()).toEqual([deployment]);
  expect(files().get(deployment)).toBe(farm.replace("serial }", "serial, mtu: 120 }"));
  expect(planned()).toEqual({ ...before, name: "usb", mtu: 120 });
  documents.travel("undo");
  expect(planned()).toEqual(before);
});

test("a library service is added by a command, and has no file to open", () => {
  select(node("hub"));
  const run = (title: string) =>
    canvasCommands()
      .find((each) => each.title === title)
      ?.run();
  run("Add a service: key_value");
  expect(files().get(deployment)).toContain(
    "key_value: { service: key_value, in: hub, deps: { storage: local.storage } }",
  );
  const { openFiles } = useView.getState();
  run("Open the code of the selected service");
  expect(useView.getState()).toMatchObject({
    openFiles,
    notice: { text: expect.stringMatching(/not in this project/) },
  });
});

test("a typo in an interface leaves the wires as they were, but for one that is moved", () => {
  const clients = () => useProject.getState().model.bindings.map(({ client }) => client);
  documents.edit("typing", [["interfaces/farm.lidl", "namespace farm;\nservice sensor {"]]);
  expect(clients()).toEqual(["lamp", "thermostat"]);
  editManifest({ type: "move-instance", instance: "probe", in: "hub" });
  expect(clients()).toEqual(["lamp"]);
});

test("a new store is wired to its node's storage, unless another has that", () => {
  select(node("hub"));
  add({ kind: "new-instance", service: "key_value" });
  expect(useProject.getState().project.diagnostics).toEqual([]);
  add({ kind: "new-instance", service: "append_log" });
  expect(useProject.getState().project.diagnostics).toMatchObject([{ code: "unwired-slot" }]);
});

test.each([
  ["implements: farm::light", "led", "implements: farm::light\nneeds:\n  led: ambience::led\n"],
  [
    "implements: farm::light\r\nneeds:\r\n  led: ambience::led # red\r\n",
    "led2",
    "implements: farm::light\r\nneeds:\r\n  led: ambience::led # red\r\n  led2: ambience::led\r\n",
  ],
])("a slot is declared in %j and wired, in one step", (before, slot, after) => {
  const file = "services/lamp/service.yaml";
  documents.edit("typing", [[file, before]]);
  const led = serversOf(useProject.getState().model).find(({ name }) => name === "shed.led");
  expect(led && addSlot({ name: "lamp", service: "lamp" }, led)).toBe(slot);
  expect(files().get(file)).toBe(after);
  expect(files().get(deployment)).toContain(`${slot}: shed.led`);
  expect(useProject.getState().project.diagnostics).toEqual([]);
  documents.travel("undo");
  expect([files().get(file), files().get(deployment)]).toEqual([before, farm]);
});

test("copies lie as their originals do, and move nothing else", () => {
  const before = boxesOf(currentDrawing());
  select(node("shed"), node("hub"));
  duplicateSelection();
  const apart = (a: string, b: string) => (rectOf(a)?.x ?? Number.NaN) - (rectOf(b)?.x ?? 0);
  expect(apart("hub2", "shed2")).toBe(apart("hub", "shed"));
  expect(boxesOf(currentDrawing())).toEqual(expect.arrayContaining(before));
  expect(selectedThings()).toEqual([node("shed2"), node("hub2")]);
});

test("a service is pasted into what is selected", () => {
  select(instance("thermostat"));
  const copy = copyOfSelection();
  select(instance("probe"));
  if (copy) paste(copy, selectedPlace());
  expect(useProject.getState().model.bindings).toContainEqual(
    expect.objectContaining({ client: "thermostat2", kind: "direct" }),
  );
});

test("a deletion that touches something else waits for an answer", () => {
  selectAll();
  removeSelection();
  expect(files()).toEqual(original);
  expect(useRemoval.getState().pending?.dependents.contents).toContain("service probe");
  remove(selectedThings());
  expect(currentDrawing()).toEqual({ cards: [], networks: [] });
});
