import { RateLimiter } from "@ambience/live-cluster";
import { Refusal, tooSoon } from "../../refusal.ts";
import type { LabLimits } from "../limits.ts";

const limiterOf = ({ perSecond, burst }: LabLimits["requests"]) =>
  new RateLimiter(perSecond, burst);

function refuseIfWaiting(millis: number, reason: string): void {
  if (millis > 0) throw tooSoon(reason, millis);
}

/** Each method counts one, and refuses past its limit. */
export class Rates {
  readonly #requests: RateLimiter;
  readonly #copies: RateLimiter;
  readonly #wrongCodes: RateLimiter;

  constructor(limits: LabLimits) {
    this.#requests = limiterOf(limits.requests);
    this.#copies = limiterOf(limits.copies);
    this.#wrongCodes = limiterOf(limits.wrongCodes);
  }

  request(asker: string): void {
    refuseIfWaiting(this.#requests.admit(asker), "That is too many requests.");
  }

  copy(asker: string): void {
    refuseIfWaiting(this.#copies.admit(asker), "That is too many projects made or zipped.");
  }

  /** Past the limit a right code is refused too, or guessing could simply go on. */
  guess<T>(address: string, find: () => T | undefined, ifWrong: string): T {
    refuseIfWaiting(this.#wrongCodes.waitOf(address), "Too many wrong codes were tried from here.");
    const found = find();
    if (found !== undefined) return found;
    this.#wrongCodes.admit(address);
    throw new Refusal(403, ifWrong);
  }
}
