// Whose keys the tokens are of: the project's while the studio is live, and else the simulation's.

import {
  formatToken,
  isGenuine,
  Keyring,
  mint,
  mintIdentity,
  parseToken,
  revocationIds,
  revocationOf,
  type Token,
} from "@ambience/caplets";
import { type Plan, tokenLimits } from "@ambience/manifest-model";
import type { MintRequest, TokenCheck, TokenMessage, TokenStanding } from "@ambience/studio-api";
import { simulatedSeconds } from "@ambience/wasm-node";
import { clockShowing } from "../clock.ts";
import { sync, useProject } from "../project/project.ts";
import { act } from "../run/playback.ts";
import { usePlayback } from "../run/playback-state.ts";
import { useRun } from "../run/state.ts";
import { json, request } from "../server.ts";

export interface Authority {
  /** The date that its nodes go by, in seconds since 1970. */
  now(): number;
  mint(asked: MintRequest, plan: Plan): Promise<Token>;
  standingOf(token: Token): Promise<TokenStanding>;
  revoke(token: Token): Promise<void>;
}

const seedKeys = () => Keyring.fromSeed(usePlayback.getState().seed);

const simulation: Authority = {
  now: () => simulatedSeconds(useRun.getState().micros ?? 0),
  async mint({ instance, identity, limits: written }, plan) {
    const limits = tokenLimits(written, { plan, instance }, this.now());
    return identity === undefined
      ? mint(seedKeys(), instance, limits)
      : mintIdentity(seedKeys(), instance, identity, limits);
  },
  async standingOf(token) {
    const { revoked } = usePlayback.getState();
    const isRevoked = revocationIds(token).some((id) => revoked.includes(id));
    return { isGenuine: isGenuine(seedKeys(), token), isRevoked };
  },
  revoke: (token) => act({ type: "revoke", instance: token.instance, id: revocationOf(token) }),
};

async function post<T>(route: string, body: MintRequest | TokenMessage): Promise<T> {
  return (await request(`/api/tokens${route}`, json("POST", body))).json();
}

/** Each token that is shown is checked, which sets this. */
let serverClock = Date.now;

const project: Authority = {
  now: () => serverClock() / 1000,
  async mint(asked) {
    // The server checks the limits against what is on disk.
    await sync.flush();
    const { deployment } = useProject.getState();
    return parseToken((await post<TokenMessage>("", { ...asked, deployment })).token);
  },
  async standingOf(token) {
    const check = await post<TokenCheck>("/check", { token: formatToken(token) });
    serverClock = clockShowing(check.now);
    return check;
  },
  revoke: (token) => post("/revoke", { token: formatToken(token) }),
};

export function authority(): Authority {
  return useRun.getState().mode === "live" ? project : simulation;
}
