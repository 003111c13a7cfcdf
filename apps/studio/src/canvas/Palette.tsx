import { platformNamed } from "@ambience/manifest-model";
import {
  AppWindow,
  Box,
  Cable,
  ChevronDown,
  Cloud,
  Cpu,
  EthernetPort,
  Globe,
  Library,
  type LucideIcon,
  Pencil,
  Plus,
  Radio,
  RadioTower,
  Server,
  SquareDashed,
} from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/IconButton.tsx";
import { useProject } from "../project/project.ts";
import { showDialog } from "../shell/view.ts";
import { isBoard } from "../wording.ts";
import { askNewName } from "./actions/questions.ts";
import { add, startDrag } from "./dragging/drag.ts";
import type { NewThing } from "./dragging/drops.ts";
import { type Offer, type Shelf, shelvesOf } from "./shelves.ts";

const networkIcons = {
  udp: EthernetPort,
  websocket: Globe,
  serial: Cable,
  radio: Radio,
  xbee: RadioTower,
};

function iconOf(thing: NewThing): LucideIcon {
  if (thing.kind === "new-network") return networkIcons[thing.network];
  if (thing.kind !== "new-node") return thing.kind === "new-group" ? SquareDashed : Box;
  if (isBoard(platformNamed(thing.platform))) return Cpu;
  return thing.platform === "browser" ? AppWindow : Server;
}

function Item({ label, about, thing, icon: Icon = iconOf(thing) }: Offer & { icon?: LucideIcon }) {
  return (
    <button
      type="button"
      className="palette-item"
      aria-label={`Add ${label}`}
      title={`${about ?? label}\nDrag it onto the canvas, or click.`}
      onPointerDown={(event) => startDrag(event, thing, label)}
      onClick={() => add(thing)}
    >
      <Icon size={14} />
      <span className="clipped">{label}</span>
    </button>
  );
}

function Section({ shelf, children }: { shelf: Shelf; children: ReactNode }) {
  return (
    <details open>
      <summary>
        <h2>{shelf}</h2>
        <ChevronDown size={12} className="fold" />
      </summary>
      <div data-shelf={shelf}>{children}</div>
    </details>
  );
}

export function Palette() {
  const shelves = shelvesOf(useProject(({ model }) => model.services));
  return (
    <nav className="palette" aria-label="Palette">
      {(["Nodes", "Networks", "Isolation"] as const).map((shelf) => (
        <Section key={shelf} shelf={shelf}>
          {shelves[shelf].map((offer) => (
            <Item key={offer.label} {...offer} />
          ))}
        </Section>
      ))}
      <Section shelf="Your services">
        {shelves["Your services"].map((offer) => (
          <div key={offer.label} className="palette-service">
            <Item {...offer} />
            <IconButton
              icon={Pencil}
              label={`Rename the service ${offer.label}`}
              onClick={() => askNewName({ kind: "service", name: offer.label })}
            />
          </div>
        ))}
        <button
          type="button"
          className="palette-item link"
          onClick={() => showDialog({ kind: "new-service" })}
        >
          <Plus size={14} />
          New service
        </button>
      </Section>
      <Section shelf="Outside">
        {shelves.Outside.map((offer) => (
          <Item key={offer.label} icon={Cloud} {...offer} />
        ))}
      </Section>
      <Section shelf="Library">
        {shelves.Library.map((offer) => (
          <Item key={offer.label} icon={Library} {...offer} />
        ))}
      </Section>
    </nav>
  );
}
