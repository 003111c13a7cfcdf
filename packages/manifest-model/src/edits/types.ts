import type { Value } from "@ambience/lidl-lang";
import type { NetworkKind } from "../hardware/types.ts";
import type { EntityKind } from "../project/types.ts";

/** One action on the canvas. `applyEdit` turns it into the smallest change to the YAML. */
export type ManifestEdit =
  | { type: "add-network"; name: string; kind: NetworkKind }
  | { type: "add-node"; name: string; platform: string }
  | { type: "add-group"; name: string; node: string; kernel?: boolean }
  | { type: "add-instance"; name: string; service: string; in: string }
  | { type: "add-import"; name: string; implements: string; via: string; url: string }
  | { type: "move-instance"; instance: string; in: string }
  | { type: "move-group"; group: string; node: string }
  /** A slot that is narrowed stays so. */
  | { type: "wire"; client: string; slot: string; server: string }
  /** Replaces the limits of a wired slot. `where` is one expression, or one for each procedure. */
  | {
      type: "narrow";
      client: string;
      slot: string;
      allow?: string[];
      where?: string | Record<string, string>;
    }
  | { type: "unwire"; client: string; slot: string }
  | { type: "join"; node: string; network: string }
  | { type: "leave"; node: string; network: string }
  /** Lists one of the board's own devices or, with settings, one of the user's. */
  | { type: "add-device"; node: string; name: string; settings?: Record<string, string> }
  /** One that is not built in takes its wires along. */
  | { type: "remove-device"; node: string; name: string }
  /** Of one that has a `kind` of its own. Also renames it in the wires to it. */
  | { type: "rename-device"; node: string; name: string; to: string }
  /** Sets a field of an entry, such as `["latency"]` or `["config", "target"]`; no value removes it. */
  | { type: "set"; kind: EntityKind; name: string; field: string[]; value?: Value }
  /** Without `via`, the instance or device is no longer exported. */
  | { type: "export"; instance: string; via?: string; port?: string }
  /** As `set`, for an export's `["address"]` or `["tls", "key"]`. */
  | { type: "set-export"; instance: string; field: string[]; value?: Value }
  /** The whole deployment's. A node's own is `set` with the field `["security", SETTING]`. */
  | { type: "set-security"; setting: "encrypt" | "forward_secrecy"; value?: boolean }
  /** Also renames every mention of it. */
  | { type: "rename"; kind: EntityKind; name: string; to: string }
  /** Also removes what it contains, and every mention of those. */
  | { type: "remove"; kind: EntityKind; name: string };
