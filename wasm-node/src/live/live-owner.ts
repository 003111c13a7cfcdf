import type { CallOutcome, CallRequest } from "../cluster.ts";
import type { NodeMetrics } from "../metrics.ts";
import { type OpenCall, Owner, type OwnerOptions } from "../owner/owner.ts";
import type { Revocation, RevocationReceipt } from "../owner/revocations.ts";
import type { NodeStatus } from "../owner/roster.ts";
import { OwnerSeals, type SealOptions } from "../owner/seals.ts";
import type { NodeTarget } from "../replacement.ts";
import { Asking, GREETING_MILLISECONDS } from "./asking.ts";
import { StrangerError, UnpluggedError } from "./errors.ts";
import { hasAdvanced } from "./node-clock.ts";
import { Revoker } from "./revoker.ts";

/** How far past a call's deadline its node's clock may run before the call counts as lost. */
const LOST_CALL_MICROS = 1_000_000;

/** `send` is given sealed packets. */
export type LiveOwnerOptions = OwnerOptions &
  Pick<SealOptions, "ownerKey"> & {
    /** How soon a question that has no answer yet is put again. */
    repeatMilliseconds?: number | undefined;
  };

/**
 * The owner of nodes that run on clocks of their own. An emulator's clock is not the wall's, so
 * every wait here is measured by asking the node.
 */
export class LiveOwner {
  readonly #owner: Owner;
  readonly #seals: OwnerSeals;
  readonly #puzzledAt = new Map<string, number>();
  readonly #asking: Asking;
  readonly #unplugged = new Set<string>();
  readonly #revoker: Revoker;

  constructor({ ownerKey, send, repeatMilliseconds, ...options }: LiveOwnerOptions) {
    this.#asking = new Asking((node) => {
      if (this.#unplugged.has(node)) throw new UnpluggedError(this.#owner.view.planOf(node), node);
    }, repeatMilliseconds);
    const [firstId = 0, sender = 0] = crypto.getRandomValues(new Uint32Array(2));
    const leastCounter = () => Math.floor((performance.timeOrigin + performance.now()) * 1000);
    this.#seals = new OwnerSeals({ ownerKey, sender: sender || 1, leastCounter });
    this.#owner = new Owner(
      {
        unixSeconds: () => Date.now() / 1000,
        ...options,
        onEvent: (event) => {
          if (event.type === "booted") {
            // An emulator's clock is too slow to show its clients that their calls came after its boot.
            this.#owner.tellClientsOf(event.node);
          }
          if (event.type === "booted" || event.type === "adopted")
            void this.#revoker.tell(event.node);
          options.onEvent?.(event);
        },
        send: (node, message) => send(node, this.#seals.seal(node, message)),
      },
      () => 1000 * performance.now(),
      firstId,
    );
    this.#revoker = new Revoker(this.#owner, this.revoke.bind(this), options.onEvent);
  }

  receive(node: string, packet: Uint8Array): void {
    const opened = this.#seals.open(node, packet);
    if (!opened) {
      this.#askWhichBoot(node);
      return;
    }
    this.#owner.receive(node, opened);
    this.#asking.wake();
  }

  /** We may have missed its announcement, without which nothing that it says can be read. */
  #askWhichBoot(node: string): void {
    const now = performance.now();
    if (now - (this.#puzzledAt.get(node) ?? -Infinity) < GREETING_MILLISECONDS) return;
    this.#puzzledAt.set(node, now);
    this.#owner.greet(node);
  }

  /** Until it is plugged in, nothing waits for the node. Its open calls end with `crashed`. */
  unplug(node: string): void {
    this.#unplugged.add(node);
    this.#owner.forget(node);
    this.#asking.wake();
  }

  plugIn(node: string): void {
    this.#unplugged.delete(node);
    this.#owner.greet(node);
  }

  /** Resolves once the node answers. Rejects with a `SilentNodeError` if it does not. */
  status(node: string): Promise<NodeStatus> {
    return this.#watch(node, () => true);
  }

  /** Runs `restart`, then resolves once the node answers in a new life. */
  async restarted(node: string, restart: () => void | Promise<void>): Promise<void> {
    const before = this.#owner.statusOf(node)?.epoch;
    this.#owner.expectReboot(node);
    await restart();
    await this.#watch(node, ({ epoch }) => epoch !== before);
  }

  /** Call it before a node is given another image. The node may be a new one. */
  follow(node: string, target: NodeTarget): void {
    this.#owner.follow(node, target);
  }

  /** Of a node that has left the cluster. Its open calls end with `crashed`. */
  remove(node: string): void {
    this.#owner.remove(node);
    this.unplug(node);
  }

  /** Resolves once the node announces that image, having adopted it or booted it. */
  running(node: string, identity: string): Promise<NodeStatus> {
    return this.#watch(node, (status) => status.identity === identity);
  }

  /**
   * Resolves once the node is to be restarted, with whether that will cut no call short. New calls
   * wait for its next boot. It resolves for a node that cannot drain or is gone, too.
   */
  async drain(node: string): Promise<boolean> {
    if (!this.#owner.statusOf(node)) return false;
    let ended: CallOutcome | undefined;
    let asked: ReturnType<Owner["drain"]> | undefined;
    const isAdopting = () => ended?.ok === false && ended.error === "busy";
    const ask = () => {
      if (isAdopting()) ended = asked = undefined;
      asked?.repeat();
      asked ??= this.#owner.drain(node, (outcome) => {
        ended = outcome;
      });
      this.#owner.greet(node);
    };
    await this.#asking
      .until<object>(node, {
        ask,
        latest: () => (ended && !isAdopting() ? ended : this.#owner.statusOf(node)),
        isEnough: (answer) => answer === ended,
      })
      .catch(() => asked?.fail("timeout", 0));
    return ended?.ok === true;
  }

  /** Resolves once the group's node has heard, as its channel keeps order. */
  async crash(group: string): Promise<void> {
    const node = this.#owner.crash(group);
    const first = this.#owner.greet(node);
    // The answer to an earlier greeting may still be on its way, and proves nothing.
    const { hasOurKeys } = await this.#watch(
      node,
      ({ greeting, hasOurKeys }) =>
        !hasOurKeys || (greeting !== 0 && ((greeting - first) | 0) >= 0),
    );
    if (!hasOurKeys) throw new StrangerError(node);
  }

  /** Resolves once every node's clock has advanced this far. */
  async wait(micros: number): Promise<void> {
    await this.#ofEach((node) => this.#watch(node, hasAdvanced(micros)));
  }

  /** Resolves once every node has been told. */
  startTracing(): Promise<void> {
    this.#owner.startTracing();
    return this.wait(0);
  }

  /** Rejects with a `SilentNodeError` if a node does not answer. */
  metrics(): Promise<NodeMetrics[]> {
    return this.#ofEach((node) =>
      this.#asking.until(node, {
        ask: () => {
          if (this.#owner.statusOf(node)?.hasOurKeys === false) throw new StrangerError(node);
          this.#owner.askForMetrics(node);
        },
        latest: () => this.#owner.metricsOf(node),
        isEnough: () => true,
      }),
    );
  }

  /** Rejects if the instance's node is unplugged. */
  call(request: CallRequest): Promise<CallOutcome> {
    const { view } = this.#owner;
    const entry = view.clientFor(request) ?? view.find(request.instance)?.instance;
    return this.#exchange(entry?.node ?? "", (settle) => this.#owner.call(request, settle));
  }

  /** Has the node refuse these from now on. It fails with `too_large` if its list is full. */
  revoke(node: string, ids: Uint8Array[]): Promise<CallOutcome> {
    return this.#exchange(node, (settle) => this.#owner.revoke(node, ids, settle));
  }

  /** Tells the nodes now, and each again whenever it connects or boots. */
  keepRevoked(revoked: readonly Revocation[]): Promise<RevocationReceipt[]> {
    return this.#revoker.keep(revoked);
  }

  #exchange(
    node: string,
    begin: (settle: (outcome: CallOutcome) => void) => OpenCall,
  ): Promise<CallOutcome> {
    if (this.#unplugged.has(node))
      return Promise.reject(new UnpluggedError(this.#owner.view.planOf(node), node));
    return new Promise((resolve) => {
      let isOpen = true;
      let watchdog: ReturnType<typeof setTimeout> | undefined;
      const { withinMicros, fail } = begin((outcome) => {
        isOpen = false;
        clearTimeout(watchdog);
        resolve(outcome);
      });
      if (this.#asking.isClosed) fail("crashed", 0);
      if (!isOpen) return;
      // The node keeps the deadline. This is for a message lost on a line, or a node that is gone.
      watchdog = setTimeout(() => {
        const isOverdue = hasAdvanced(withinMicros + LOST_CALL_MICROS);
        const giveUp = () => fail("timeout", withinMicros);
        this.#watch(node, (status) => !isOpen || isOverdue(status)).then(giveUp, giveUp);
      }, GREETING_MILLISECONDS);
    });
  }

  /** Ends open calls with `crashed`, and rejects every wait. */
  close(): void {
    this.#asking.isClosed = true;
    this.#owner.abandon();
    this.#asking.wake();
  }

  /** Leaves out the nodes that are unplugged, or come to be, and those that would not tell us. */
  async #ofEach<T>(ask: (node: string) => Promise<T>): Promise<T[]> {
    const asking = this.#owner.view.nodes.map((node) =>
      ask(node).then(
        (answer) => [answer],
        (error) =>
          error instanceof UnpluggedError || error instanceof StrangerError
            ? []
            : Promise.reject(error),
      ),
    );
    return (await Promise.all(asking)).flat();
  }

  /** Greets the node until one of its answers satisfies `isEnough`. */
  #watch(node: string, isEnough: (status: NodeStatus) => boolean): Promise<NodeStatus> {
    return this.#asking.until(node, {
      ask: () => this.#owner.greet(node),
      latest: () => this.#owner.statusOf(node),
      isEnough,
    });
  }
}
