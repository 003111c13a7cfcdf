import { cameraViews, type DeviceKind } from "@ambience/manifest-model";
import type { DeviceState, PanelContents } from "@ambience/wasm-node";
import { sync } from "../project/project.ts";
import { useRun } from "../run/state.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { ask } from "../shell/view.ts";
import { choosePictures, lookAt, nameOf, photosBeside } from "./add-pictures.ts";
import { clickOn, pinLevels, type Scale, scales, setInput, tap, waveAt } from "./inputs.ts";
import { useDeviceStates } from "./states.ts";

function askForValue(device: string, { min, max, unit }: Scale): void {
  ask({
    title: `Set ${device}`,
    about: `From ${min} to ${max} ${unit}.`,
    label: "Value",
    verb: "Set",
    onSubmit(text) {
      const value = text.trim() ? Number(text) : Number.NaN;
      if (!(value >= min && value <= max)) return `Give a number from ${min} to ${max}.`;
      setInput(device, value);
      return undefined;
    },
  });
}

function cameraCommands(camera: string): Command[] {
  const views = cameraViews(useRun.getState().cluster?.plan);
  return [
    ...[...views, ...photosBeside(views, sync.store.getState().assets)].map((view) => ({
      title: `Point ${camera} at ${nameOf(view)}`,
      run: () => lookAt(camera, view),
    })),
    ...ifWritable({ title: `Add pictures for ${camera}…`, run: () => void choosePictures(camera) }),
  ];
}

function commandsOf(name: string, kind: DeviceKind, { output }: DeviceState): Command[] {
  switch (kind) {
    case "button":
      return [{ title: `Press ${name}`, run: () => tap(name) }];
    case "motion":
      return [{ title: `Wave at ${name}`, run: () => waveAt(name) }];
    case "thermometer":
    case "adc":
      return [{ title: `Set ${name}…`, run: () => askForValue(name, scales[kind]) }];
    case "gpio":
      return pinLevels.map((level) => ({
        title: `Set ${name} ${level}`,
        enabled: output === "floating",
        run: () => setInput(name, level),
      }));
    case "camera":
      return cameraCommands(name);
    case "panel":
      return ((output as PanelContents | undefined)?.buttons ?? []).map((label) => ({
        title: `Click “${label}” on ${name}`,
        run: () => clickOn(name, label),
      }));
    default:
      return [];
  }
}

export function deviceCommands(): Command[] {
  const { states } = useDeviceStates.getState();
  const instances = useRun.getState().cluster?.plan.instances ?? [];
  return instances.flatMap(({ name, device }) => {
    const state = states.get(name);
    return device && state ? commandsOf(name, device.kind, state) : [];
  });
}
