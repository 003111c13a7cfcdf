// A simulation's devices by name: what the world does to them, and what they do to it.

import { normalizeValue, type Value, ValueError, valuesEqual } from "@ambience/lidl-lang";
import {
  hostStorage,
  type Plan,
  type PlannedDevice,
  type PlannedNode,
  twinType,
} from "@ambience/manifest-model";
import { Flash } from "../../host/flash.ts";
import { allOf, type DeviceState, type Hardware } from "../../host/hardware.ts";
import { PanelScreen } from "../../host/panel-screen.ts";
import { Scene } from "../scene/scene.ts";
import { Board } from "./board.ts";
import { boardTwin } from "./board-twin.ts";
import { Camera } from "./camera.ts";
import type { Twin } from "./twin.ts";

export interface Outside {
  seed: number;
  now(): number;
  onOutput?: (device: string, output: Value) => void;
}

interface Equipment {
  base: Board | Flash;
  devices: Map<string, { device: PlannedDevice; part: Hardware | undefined }>;
  /** Tells the world of each output that has changed. */
  report(): void;
}

/** docs/reference/library.md has the values of each kind. */
export class Twins {
  readonly #outside: Outside;
  readonly #nodes = new Map<string, Equipment>();
  readonly #twins = new Map<string, Twin>();
  readonly #scenes = new Map<number, Scene>();
  /** Each output as it was last reported. */
  readonly #reported = new Map<string, Value | undefined>();

  constructor(plan: Plan, outside: Outside) {
    this.#outside = outside;
    for (const node of plan.nodes) this.equip(plan, node);
  }

  /** It has whatever devices the node is equipped with later, too. */
  hardwareOf(node: string): Hardware {
    const parts = () => {
      const { base, devices } = this.#nodes.get(node) ?? {};
      const others = [...(devices?.values() ?? [])].flatMap(({ part }) => part ?? []);
      return allOf(base ? [base, ...others] : []);
    };
    return { imports: (host) => parts().imports(host), reset: () => parts().reset() };
  }

  /** Gives the node that plan's devices. Its storage, and the devices that it has already, stay. */
  equip(plan: Plan, node: PlannedNode): void {
    const equipment = this.#nodes.get(node.name) ?? this.#bare(node);
    const hosted = plan.instances.filter((instance) => instance.node === node.name);
    const wanted = new Map(
      hosted.flatMap(({ name, device }) => (device ? [[name, device] as const] : [])),
    );
    for (const [name, { device }] of equipment.devices) {
      if (JSON.stringify(wanted.get(name)) !== JSON.stringify(device))
        this.#detach(equipment, name);
    }
    for (const [name, device] of wanted) {
      if (!equipment.devices.has(name)) this.#attach(equipment, name, device, plan);
    }
  }

  /** With its storage. */
  remove(node: string): void {
    const equipment = this.#nodes.get(node);
    if (!equipment) return;
    for (const name of equipment.devices.keys()) this.#detach(equipment, name);
    this.#nodes.delete(node);
  }

  /** It stays so until it is set again. Throws a `ValueError` if the device cannot take it. */
  set(device: string, to: Value): void {
    const twin = this.#twin(device);
    const type = twinType(twin.kind, "input");
    if (!type || !twin.set) throw new ValueError([], `${device} has no input to set`);
    twin.set(normalizeValue(type, to));
  }

  /** Nothing for a device that is only an input. */
  outputOf(device: string): Value | undefined {
    return this.#twin(device).state().output;
  }

  states(): Map<string, DeviceState> {
    return new Map([...this.#twins].map(([device, twin]) => [device, twin.state()]));
  }

  #bare({ name: node, platform: { pinout, memory } }: PlannedNode): Equipment {
    const devices: Equipment["devices"] = new Map();
    const report = () => {
      if (this.#outside.onOutput) for (const name of devices.keys()) this.#report(name);
    };
    const base = pinout && memory ? new Board(pinout.chip, memory, report) : new Flash(hostStorage);
    this.#nodes.set(node, { base, devices, report });
    return { base, devices, report };
  }

  #attach({ base, devices, report }: Equipment, name: string, device: PlannedDevice, plan: Plan) {
    const scene = this.#sceneOf(device);
    let part: Hardware | undefined;
    if (device.kind === "panel") part = this.#add(name, new PanelScreen());
    else if (device.kind === "camera" && scene)
      part = this.#add(name, new Camera(scene, plan, report));
    else if (base instanceof Board) this.#add(name, boardTwin(device, base, scene));
    else this.#add(name, { kind: device.kind, state: () => ({}) });
    devices.set(name, { device, part });
    this.#reported.set(name, this.outputOf(name));
  }

  #detach({ base, devices }: Equipment, name: string): void {
    for (const { number } of devices.get(name)?.device.pins ?? []) {
      if (base instanceof Board) base.sensors.delete(number);
    }
    for (const map of [devices, this.#twins, this.#reported]) map.delete(name);
  }

  #add<T extends Twin>(device: string, twin: T): T {
    this.#twins.set(device, twin);
    return twin;
  }

  #sceneOf({ scene: place }: PlannedDevice): Scene | undefined {
    if (place === undefined) return undefined;
    const scene =
      this.#scenes.get(place) ?? new Scene(place, this.#outside.seed, this.#outside.now);
    this.#scenes.set(place, scene);
    return scene;
  }

  #report(device: string): void {
    const [output, reported] = [this.outputOf(device), this.#reported.get(device)];
    if (output === undefined || reported === undefined || valuesEqual(output, reported)) return;
    this.#reported.set(device, output);
    this.#outside.onOutput?.(device, output);
  }

  #twin(device: string): Twin {
    const twin = this.#twins.get(device);
    if (!twin) throw new Error(`No node's image has the device ${device}.`);
    return twin;
  }
}
