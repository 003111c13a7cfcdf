import { networkKinds, type Platform, platforms } from "@ambience/manifest-model";
import {
  AppWindow,
  Box,
  Cable,
  Cpu,
  EthernetPort,
  Globe,
  type LucideIcon,
  Plus,
  Radio,
  RadioTower,
  Server,
  SquareDashed,
} from "lucide-react";
import { useProject } from "../project/project.ts";
import { showDialog } from "../shell/view.ts";
import { networkTitles } from "../wording.ts";
import { add, startDrag } from "./drag.ts";
import type { NewThing } from "./drops.ts";

const networkIcons = {
  udp: EthernetPort,
  websocket: Globe,
  serial: Cable,
  radio: Radio,
  xbee: RadioTower,
};

function iconOf({ name, memory }: Platform): LucideIcon {
  if (memory) return Cpu;
  return name === "browser" ? AppWindow : Server;
}

function Item({ icon: Icon, label, thing }: { icon: LucideIcon; label: string; thing: NewThing }) {
  return (
    <button
      type="button"
      className="palette-item"
      aria-label={`Add ${label}`}
      title={`${label}: drag onto the canvas, or click`}
      onPointerDown={(event) => startDrag(event, thing, label)}
      onClick={() => add(thing)}
    >
      <Icon size={14} />
      <span className="clipped">{label}</span>
    </button>
  );
}

export function Palette() {
  const services = useProject(({ model }) => model.services);
  return (
    <nav className="palette" aria-label="Palette">
      <h2>Nodes</h2>
      {platforms.map((platform) => (
        <Item
          key={platform.name}
          icon={iconOf(platform)}
          label={platform.title}
          thing={{ kind: "new-node", platform: platform.name }}
        />
      ))}
      <h2>Networks</h2>
      {networkKinds.map((network) => (
        <Item
          key={network}
          icon={networkIcons[network]}
          label={networkTitles[network]}
          thing={{ kind: "new-network", network }}
        />
      ))}
      <h2>Isolation</h2>
      <Item icon={SquareDashed} label="Group" thing={{ kind: "new-group" }} />
      <h2>Your services</h2>
      {services.map(({ name }) => (
        <Item key={name} icon={Box} label={name} thing={{ kind: "new-instance", service: name }} />
      ))}
      <button
        type="button"
        className="palette-item link"
        onClick={() => showDialog({ kind: "new-service" })}
      >
        <Plus size={14} />
        New service
      </button>
    </nav>
  );
}
