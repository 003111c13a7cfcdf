import type { Diagnostic } from "@ambience/lidl-lang";
import {
  browserSideOf,
  checkLive,
  HostedNodes,
  type Hosting,
  type HostingOptions,
} from "@ambience/live-cluster";
import type { Plan } from "@ambience/manifest-model";
import type { AnswerEvent, ExportCall } from "@ambience/studio-api";
import type { BrowserSide } from "@ambience/wasm-node";

/** What a tab asks for as it goes live. */
export interface Wishes {
  /** The boards that it reaches over Web Serial. */
  plugged: string[];
  /** The `browser` nodes that are left to tabs which join by a link. */
  invited: string[];
}

/** A tab's cluster, from its build to its end. */
export interface Stay {
  readonly signal: AbortSignal;
  end(message: string): Promise<void>;
}

/** These three are for a cluster that the tab shares with others. */
export interface VenueHosting extends Hosting {
  /** Told when the tab comes or goes. */
  notePresence?(isPresent: boolean): void;
  noteBoards?(connected: string[]): void;
  call?(call: ExportCall): Promise<AnswerEvent>;
}

/** Where a live cluster runs: on the user's own machine, in a lab, or as a seat of a class mesh. */
export interface Venue {
  /** How fast the tab's socket is read. By default, as fast as it can be. */
  bytesPerSecond?: number;
  /** Whether a tab whose cluster the server has forgotten gets a new one unasked. */
  outlastsServer?: boolean;
  /** Comes before the build, and throws if there is no room. */
  admit?(stay: Stay): void;
  sideOf(plan: Plan): BrowserSide;
  check(plan: Plan, side: BrowserSide): Diagnostic[];
  host(options: HostingOptions & { onPeers(up: string[]): void }): VenueHosting;
}

export function ownMachine({ plugged, invited }: Wishes): Venue {
  return {
    sideOf: (plan) => browserSideOf(plan, plugged, invited),
    check: checkLive,
    host: (options) => new HostedNodes(options),
  };
}
