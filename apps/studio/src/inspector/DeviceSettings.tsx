// A board's devices: which of its own are in the image, and those on pins of the user's choice.

import {
  type DrawnDevice,
  deviceKinds,
  devicesOf,
  freeDeviceName,
  pinSettingsOf,
  platformNamed,
} from "@ambience/manifest-model";
import { CheckField, ChoiceField, SettingField } from "../controls/fields.tsx";
import { editManifest, rename } from "../project/actions.ts";
import { useProject } from "../project/project.ts";
import { isBoard } from "../wording.ts";
import { Fields } from "./FieldRows.tsx";
import { deviceFields } from "./hardware-fields.ts";
import { exportFields } from "./rest-fields.ts";

const kindsOnPins = deviceKinds.filter((kind) => pinSettingsOf(kind).length > 0);

function Settings({ device }: { device: DrawnDevice }) {
  const manifest = useProject(({ model }) => model.manifest);
  const exporting = exportFields(manifest, device.name, device.shortName);
  return <Fields fields={[...deviceFields(manifest, device), ...exporting]} />;
}

function BuiltIn({ device }: { device: DrawnDevice }) {
  const { node, shortName: name, isInUse, isListed } = device;
  const isOnlyWired = isInUse && !isListed;
  return (
    <>
      <CheckField
        label={name}
        detail={isOnlyWired ? "wired to" : undefined}
        checked={isInUse}
        disabled={isOnlyWired}
        onToggle={(on) => editManifest({ type: on ? "add-device" : "remove-device", node, name })}
      />
      {isInUse && <Settings device={device} />}
    </>
  );
}

function Added({ device }: { device: DrawnDevice }) {
  const { node, shortName: name, kind } = device;
  return (
    <>
      <SettingField
        label={`${name} name`}
        detail={kind}
        value={name}
        note={
          <button
            type="button"
            className="button small"
            onClick={() => editManifest({ type: "remove-device", node, name })}
          >
            Remove {name}
          </button>
        }
        onCommit={(to) => rename({ kind: "device", name: device.name }, to.trim())}
      />
      <Settings device={device} />
    </>
  );
}

export function DeviceSettings({ node }: { node: string }) {
  const manifest = useProject(({ model }) => model.manifest);
  const devices = devicesOf(manifest).filter((device) => device.node === node);
  if (devices.length === 0) return null;
  const platform = manifest.nodes.find(({ name }) => name === node)?.platform ?? "";
  return (
    <>
      <h3 className="fields-heading">Devices</h3>
      {devices.map((device) =>
        device.isBuiltIn ? (
          <BuiltIn key={device.name} device={device} />
        ) : (
          <Added key={device.name} device={device} />
        ),
      )}
      {isBoard(platformNamed(platform)) && (
        <ChoiceField
          label="Add a device"
          value=""
          options={[{ value: "", label: "on a pin…" }, ...kindsOnPins]}
          onChoose={(kind) => {
            const name = freeDeviceName(devices, kind);
            editManifest({ type: "add-device", node, name, settings: { kind } });
          }}
        />
      )}
    </>
  );
}
