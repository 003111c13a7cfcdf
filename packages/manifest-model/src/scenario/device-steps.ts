// Devices in a scenario, which may use a board's own device that the manifest does not.

import { distinct } from "@ambience/basics";
import { builtInDevices, onlyBoards, splitDevice, suggestDevice } from "../devices/catalogue.ts";
import { cameraViews, pictureAdvice } from "../devices/pictures.ts";
import { twinType } from "../devices/twins.ts";
import type { DeviceKind } from "../hardware/types.ts";
import type { Plan } from "../plan/types.ts";
import { pictureFiles } from "../project/files.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote, suggest } from "../yaml/report.ts";
import { type Entry, findEntry, type Scalar } from "../yaml/tree.ts";
import { readValue } from "../yaml/values.ts";
import { checkPanel, pressOnPanel } from "./panel-steps.ts";
import type { Scenario, ScenarioStep, Subject } from "./types.ts";

/** Every device that the steps call or work, for `loadProject`. */
export function devicesIn({ steps }: Scenario): string[] {
  return steps.flatMap((step) => {
    const call = step.type === "rollout" ? step.during : step.type === "call" && step;
    if (call) return splitDevice(call.instance) ? call.instance : [];
    return "device" in step ? step.device : [];
  });
}

export function readDevice(reader: Reader, written: Scalar, plan: Plan): DeviceKind | undefined {
  const reference = splitDevice(written.text);
  const node = plan.nodes.find(({ name }) => name === reference?.node);
  if (!reference) {
    const hint = "write NODE.DEVICE, such as shed.led";
    return reader.error(written, "unknown-device", `${quote(written.text)} is no device`, hint);
  }
  if (!node) {
    const names = plan.nodes.map(({ name }) => name);
    return reader.unknown({ ...written, text: reference.node }, "node", names);
  }
  const kinds = new Map([...builtInDevices(node.platform)].map(([name, { kind }]) => [name, kind]));
  for (const { name, node: host, device } of plan.instances) {
    if (device && host === node.name) kinds.set(name.slice(host.length + 1), device.kind);
  }
  const kind = kinds.get(reference.device);
  if (kind) return kind;
  const message = `node ${quote(node.name)} has no device ${quote(reference.device)}`;
  const hint = node.platform.pinout
    ? (suggestDevice(reference.device, [...kinds.keys()]) ?? "list it under the node's 'devices'")
    : onlyBoards(node.platform);
  return reader.error(written, "unknown-device", message, hint);
}

const valued = {
  set: { key: "to", side: "input" },
  check: { key: "expect", side: "output" },
} as const;

/** A plan has the pictures only if it uses a camera, which may be left to the scenario. */
function viewsOf({ plan, files }: Subject): string[] {
  return distinct([...cameraViews(plan), ...(files ? pictureFiles(files) : [])]);
}

function isView(reader: Reader, entry: Entry | undefined, views: string[]): boolean {
  const view = reader.scalar(entry, "an animal or a picture");
  if (!view || views.includes(view.text)) return view !== undefined;
  const isOtherFormat = /\.(?!pgm$)\w+$/.test(view.text);
  const hint = (!isOtherFormat && suggest(view.text, views)) || pictureAdvice;
  reader.error(view, "unknown-view", `a camera cannot look at ${quote(view.text)}`, hint);
  return false;
}

export function readTwinStep(
  reader: Reader,
  verb: "press" | "set" | "check",
  step: Entry,
  subject: Subject,
): ScenarioStep | ScenarioStep[] | undefined {
  const written = reader.scalar(findEntry(step.value, verb), "NODE.DEVICE");
  const kind = written && readDevice(reader, written, subject.plan);
  if (!written || !kind) return undefined;
  if (kind === "panel" && verb === "press") return pressOnPanel(reader, step, written);
  if (kind === "panel" && verb === "check") return checkPanel(reader, step, written);
  const keys = verb === "press" ? [] : [valued[verb].key];
  const fields = reader.fields(step, [verb, ...keys], keys);
  const device = written.text;
  const location = reader.locate({ start: step.key.start, end: written.end });
  const refuse = (hint: string) =>
    reader.error(written, "bad-step", `'${verb}' does not work on a device of kind ${kind}`, hint);
  if (verb === "press") {
    if (kind === "button" || kind === "motion") return { type: verb, device, location };
    return refuse("it takes a button, a motion sensor or a panel");
  }

  const { key, side } = valued[verb];
  const type = twinType(kind, side);
  if (!type) return refuse(`it is no ${side}, so use 'call: ${device}.PROCEDURE'`);
  const value = fields[key] && readValue(reader, fields[key], type);
  if (value === undefined) return undefined;
  const setsView = kind === "camera" && verb === "set";
  if (setsView && !isView(reader, fields[key], viewsOf(subject))) return undefined;
  return verb === "set"
    ? { type: verb, device, to: value, location }
    : { type: verb, device, expect: value, location };
}
