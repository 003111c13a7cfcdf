import type { DeviceKind, DrawnDevice } from "@ambience/manifest-model";
import {
  Activity,
  AudioWaveform,
  Camera as CameraIcon,
  CircleDot,
  Eye,
  Gauge,
  Grid3x3,
  HardDrive,
  LayoutDashboard,
  Lightbulb,
  type LucideIcon,
  Network,
  Plug,
  Thermometer as ThermometerIcon,
} from "lucide-react";
import { type ComponentType, useState } from "react";
import { ExportMark } from "../canvas/parts/box.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { useProject } from "../project/project.ts";
import { useRun } from "../run/state.ts";
import { Camera, FrameCount } from "./Camera.tsx";
import { MotionTrigger, Pin, PushButton, Thermometer, Voltage } from "./controls.tsx";
import { Display, Led, Pwm } from "./outputs.tsx";
import { Panel } from "./Panel.tsx";
import { canBeRead, useReading } from "./readings.ts";
import { titleHeight } from "./sizes.ts";
import { useDeviceState } from "./states.ts";
import { ownEvents, type WidgetProps } from "./widget.ts";

interface Look {
  Icon: LucideIcon;
  /** At the end of the name's line. */
  Inline?: ComponentType<WidgetProps>;
  /** Under it, in the room that sizes.ts gives. */
  Body?: ComponentType<WidgetProps>;
}

const looks: Record<DeviceKind, Look> = {
  led: { Icon: Lightbulb, Inline: Led },
  button: { Icon: CircleDot, Inline: PushButton },
  motion: { Icon: Activity, Inline: MotionTrigger },
  thermometer: { Icon: ThermometerIcon, Body: Thermometer },
  display: { Icon: Grid3x3, Body: Display },
  storage: { Icon: HardDrive },
  gpio: { Icon: Plug, Inline: Pin },
  adc: { Icon: Gauge, Body: Voltage },
  pwm: { Icon: AudioWaveform, Inline: Pwm },
  i2c: { Icon: Network },
  camera: { Icon: CameraIcon, Inline: FrameCount, Body: Camera },
  panel: { Icon: LayoutDashboard, Body: Panel },
};

type Props = Pick<DrawnDevice, "name" | "shortName" | "kind"> & { pins: string[] };

export function DeviceWidget({ name, shortName, kind, pins }: Props) {
  const { Icon, Inline, Body } = looks[kind];
  const isWatchable = useRun(({ live }) => live !== undefined) && canBeRead(kind);
  const [isWatched, setWatched] = useState(false);
  const reading = useReading(name, kind, isWatchable && isWatched);
  const state = useDeviceState(name);
  const via = useProject(
    ({ model }) => model.manifest.exports.find(({ instance }) => instance === name)?.settings.via,
  );
  const props = { device: name, state: state ?? reading, isWorkable: state !== undefined };
  return (
    <>
      <div className="row" style={{ height: titleHeight - 2 }}>
        <Icon size={13} />
        <span className="clipped">{shortName}</span>
        <code className="caption clipped spacer">
          {[kind === shortName ? "" : kind, ...pins].join(" ").trim()}
        </code>
        <ExportMark via={via} />
        {isWatchable && (
          <span {...ownEvents("row")}>
            <IconButton
              icon={Eye}
              label={`Watch ${name}, with two calls a second`}
              aria-pressed={isWatched}
              onClick={() => setWatched(!isWatched)}
            />
          </span>
        )}
        {Inline && <Inline {...props} />}
      </div>
      {Body && <Body {...props} />}
    </>
  );
}
