import { DeviceWidget } from "../../devices/DeviceWidget.tsx";
import { useIsTarget } from "../dragging/drag.ts";
import { type DeviceRow, type DevicesBox, metrics } from "../layout/cards.ts";
import { styleOf } from "../layout/geometry.ts";

function Device({ rect, ...device }: DeviceRow) {
  const { name } = device;
  return (
    <section
      className="device"
      aria-label={`Device ${name}`}
      style={styleOf(rect)}
      data-target={useIsTarget({ kind: "instance", name })}
    >
      <DeviceWidget {...device} />
    </section>
  );
}

/** A click goes on to the card, whose inspector has the devices' settings. */
export function Devices({ rect, rows }: DevicesBox) {
  return (
    <>
      <div className="group devices" style={styleOf(rect)}>
        <div className="row caption" style={{ height: metrics.groupLabel }}>
          devices
        </div>
      </div>
      {rows.map((row) => (
        <Device key={row.name} {...row} />
      ))}
    </>
  );
}
