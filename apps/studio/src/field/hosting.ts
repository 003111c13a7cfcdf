// Which nodes an agent has yet to be given.

import { type Manifest, platformNamed } from "@ambience/manifest-model";
import type { AgentStatus } from "@ambience/studio-api";
import { isBoard } from "../wording.ts";

export interface Unhosted {
  name: string;
  detail: string;
  /** Whether it cannot be deployed without an agent. */
  needsHost: boolean;
}

/** Those that need a host come first. */
export function unhostedIn({ nodes }: Manifest, agents: AgentStatus[]): Unhosted[] {
  const hosted = new Set(agents.flatMap((agent) => agent.nodes));
  return nodes
    .filter(({ name }) => !hosted.has(name))
    .map(({ name, platform: written }): Unhosted => {
      const platform = platformNamed(written);
      const title = platform?.title ?? written;
      if (isBoard(platform)) {
        const detail = `${title} · only if on that host's serial port, or with --emulate-boards`;
        return { name, detail, needsHost: false };
      }
      return written === "browser"
        ? { name, detail: `${title} · optional, and then runs under Node.js`, needsHost: false }
        : { name, detail: `${title} · needs a host`, needsHost: true };
    })
    .sort((a, b) => Number(b.needsHost) - Number(a.needsHost));
}
