// What can be added to a deployment, as the palette and the commands offer it.

import {
  libraryServices,
  networkKinds,
  platforms,
  type ServiceDefinition,
} from "@ambience/manifest-model";
import { networkTitles } from "../wording.ts";
import type { NewThing } from "./dragging/drops.ts";

export interface Offer {
  label: string;
  about?: string;
  thing: NewThing;
}

export type Shelf = "Nodes" | "Networks" | "Isolation" | "Your services" | "Outside" | "Library";

export function shelvesOf(services: ServiceDefinition[]): Record<Shelf, Offer[]> {
  const instanceOf = (service: string, about: string): Offer => {
    return { label: service, about, thing: { kind: "new-instance", service } };
  };
  return {
    Nodes: platforms.map(({ name, title }) => {
      return { label: title, thing: { kind: "new-node", platform: name } };
    }),
    Networks: networkKinds.map((network) => {
      return { label: networkTitles[network], thing: { kind: "new-network", network } };
    }),
    Isolation: [
      {
        label: "Group",
        about: "Its services share memory, call each other directly, and crash together.",
        thing: { kind: "new-group" },
      },
    ],
    "Your services": services.map((each) =>
      instanceOf(each.name, `Implements ${each.implements.name}.`),
    ),
    Outside: [
      {
        label: "REST import",
        about: "An outside REST service, described in lidl, that your services can call.",
        thing: { kind: "new-import" },
      },
    ],
    // A project's service hides the library's of the same name.
    Library: libraryServices
      .filter(({ definition }) => !services.some(({ name }) => name === definition.name))
      .map(({ definition, summary }) => instanceOf(definition.name, `${summary}.`)),
  };
}
