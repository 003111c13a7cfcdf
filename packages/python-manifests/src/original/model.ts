// A deployment as the original would resolve it, under the original's names.

import type { Location } from "@ambience/lidl-lang";
import type { Text } from "../python/values.ts";
import type { NetworkType } from "./dsl.ts";

export interface Network {
  name: Text;
  type: NetworkType;
  cost?: bigint | number;
}

export interface Link {
  network: Network;
  calls: boolean;
  serves: boolean;
  address?: string;
  at: Location;
}

export interface Node {
  name: Text;
  /** Its platform's name, then those of that one's ancestors. Empty if the node is not declared. */
  lineage: string[];
  /** The names in its platforms' `native`, which may tell what the hardware is. */
  natives: string[];
  links: Map<string, Link>;
  /** The interface of each, read only when it is used. */
  services: Map<string, () => InterfaceName>;
}

export interface InterfaceName {
  /** Qualified. */
  name: Text;
  /** As given to `LidlModule`. Absent if the implementation is not declared. */
  path?: Text;
}

export interface Implementation {
  name: string;
  serves: InterfaceName;
  slots: Map<string, InterfaceName>;
  /** Where it is first used. */
  at: Location;
}

export interface Group {
  name: Text;
  node: Node;
  kernel: boolean;
}

export interface Instance {
  /** That of a node service is `SERVICE.NODE`. */
  name: Text;
  implementation: Implementation;
  group: Group;
  /** If it is one of its node's own services, that one's name. */
  nodeService?: string;
  /** A server that is only a name is one of the extension's imports. */
  deps: Map<string, { server: Instance | string; at: Location }>;
}

export interface Unplaced {
  name: Text;
  /** Absent if it cannot be read. */
  implementation?: Implementation;
  /** Those that are plain names. */
  deps: Map<string, string>;
}

export interface Export {
  instance: Instance;
  network: Network;
  /** A port, a channel or a path. */
  endpoint?: string;
  at: Location;
}

export interface Deployment {
  networks: Network[];
  nodes: Node[];
  undeployed: string[];
  groups: Group[];
  instances: Instance[];
  unplaced: Unplaced[];
  exports: Export[];
}
