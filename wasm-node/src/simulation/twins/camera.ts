import { type Value, ValueError } from "@ambience/lidl-lang";
import { cameraViews, type Picture, type Plan, pictureOf } from "@ambience/manifest-model";
import type { DeviceState, Hardware, HardwareHost } from "../../host/hardware.ts";
import type { Scene } from "../scene/scene.ts";
import type { Twin } from "./twin.ts";

/** An image sensor, pointed at a scene or at one of the project's pictures. */
export class Camera implements Hardware, Twin {
  readonly kind = "camera";
  readonly #scene: Scene;
  readonly #plan: Plan;
  readonly #onFrame: () => void;
  #frames = 0;
  #lastFrame: Picture | undefined;

  constructor(scene: Scene, plan: Plan, onFrame: () => void) {
    this.#scene = scene;
    this.#plan = plan;
    this.#onFrame = onFrame;
  }

  state(): DeviceState {
    return { input: this.#scene.view, output: this.#frames, picture: this.#lastFrame };
  }

  set(value: Value): void {
    const view = String(value);
    const views = cameraViews(this.#plan);
    if (!views.includes(view)) throw new ValueError([], `a camera looks at ${views.join(", ")}`);
    this.#scene.view = view;
  }

  imports({ memory }: HardwareHost) {
    return {
      read_frame: (into: number, size: number) => {
        const frame =
          pictureOf(this.#plan, this.#scene.view) ?? this.#scene.photograph(this.#frames);
        const room = memory.range(into, size);
        if (room?.length !== frame.pixels.length) return false;
        room.set(frame.pixels);
        this.#lastFrame = frame;
        this.#frames++;
        this.#onFrame();
        return true;
      },
    };
  }

  /** What it has taken is a record, which a restart leaves. */
  reset(): void {}
}
