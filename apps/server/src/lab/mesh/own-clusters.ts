import { browserSideOf, ConfinedNodes, checkConfined, withRelays } from "@ambience/live-cluster";
import type { Stay, Venue, Wishes } from "../../live/venue.ts";
import type { LiveLimits } from "./limits.ts";

/** The live clusters that people start from their own projects. */
export class OwnClusters {
  readonly #limits: LiveLimits;
  readonly #byPerson = new Map<string, Stay>();

  constructor(limits: LiveLimits) {
    this.#limits = limits;
  }

  venueFor(personId: string, { plugged, invited }: Wishes): Venue {
    const { bytesPerSecond } = this.#limits;
    return {
      bytesPerSecond,
      admit: (stay) => {
        if (invited.length > 0) throw new Error("A lab has no join links. Use a class mesh.");
        this.#admit(personId, stay);
      },
      sideOf: (plan) => withRelays(plan, browserSideOf(plan, plugged)),
      check: (plan, side) => checkConfined(plan, [side]),
      host: ({ plan, images, browser, onOwner }) =>
        new ConfinedNodes({
          plan,
          images: new Map(
            [...images].filter(
              ([node]) => node !== browser?.tab && !browser?.plugged.includes(node),
            ),
          ),
          bytesPerSecond,
          onOwner,
          onLine: (...line) => browser?.onLine(...line),
          onFrame: (_tab, ...frame) => browser?.onFrame?.(...frame),
        }),
    };
  }

  #admit(personId: string, stay: Stay): void {
    const why = "You went live in another project, and a lab runs one cluster for each person.";
    void this.#byPerson.get(personId)?.end(why);
    const { clusters } = this.#limits;
    if (this.#byPerson.size >= clusters) {
      throw new Error(
        "The lab has no room for another live cluster. Simulate, or try again later.",
      );
    }
    this.#byPerson.set(personId, stay);
    stay.signal.addEventListener("abort", () => this.#byPerson.delete(personId));
  }
}
