import { randomUUID } from "node:crypto";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "@ambience/toolchain";
import { Redis } from "ioredis";
import { BEAT_MS, KEPT_MS, keys, type Member, member, SILENCE_MS } from "./protocol.ts";

const RETRY_MS = 500;
const COMMAND_MS = 10_000;

function parseAddress(address: string): URL {
  try {
    const url = new URL(address.replace(/^valkey/, "redis"));
    decodeURIComponent(url.username + url.password);
    if (/^rediss?:$/.test(url.protocol) && url.hostname && /^\/?\d*$/.test(url.pathname))
      return url;
  } catch {
    // Its error would quote the address.
  }
  throw new SetupError(
    "The queue's address must be like redis://HOST:PORT or rediss://USER:PASSWORD@HOST:PORT/0, " +
      "with any sign in the password percent-encoded.",
  );
}

/** A shared host picks its certificate by name, and ioredis would send none. An address is no name. */
function tlsOptions({ protocol, hostname }: URL) {
  const isName = !isIP(hostname.replace(/^\[|\]$/g, ""));
  return protocol === "rediss:" && isName ? { tls: { servername: hostname } } : {};
}

/** One machine's line to Redis or Valkey. It reconnects for ever, and never tells its password. */
export class Connection {
  /** The address without its secrets. */
  readonly name: string;
  /** Its commands fail at once while the server is away. */
  readonly redis: Redis;
  readonly #url: URL;
  readonly #id = randomUUID();
  readonly #clients: Redis[] = [];
  readonly #closing = new AbortController();

  /** Throws a `SetupError` if the server does not answer, or refuses us. */
  static async open(address: string): Promise<Connection> {
    const connection = new Connection(parseAddress(address));
    const { redis, name } = connection;
    let cause: unknown;
    redis.once("error", (error) => {
      cause = error;
    });
    try {
      await redis.connect();
      await redis.ping();
    } catch (error) {
      redis.disconnect();
      throw new SetupError(
        `Cannot use the queue at ${name}: ${connection.explain(cause ?? error)}`,
      );
    }
    return connection;
  }

  private constructor(url: URL) {
    this.#url = url;
    this.name = `${url.protocol}//${url.host}`;
    this.redis = this.#client({
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: COMMAND_MS,
    });
  }

  /** As BullMQ wants it: its commands wait for the server to come back. */
  patientClient(): Redis {
    return this.#client({ maxRetriesPerRequest: null });
  }

  explain(error: unknown): string {
    const { message, code = "no reason given" } = error as NodeJS.ErrnoException;
    const { password } = this.#url;
    const secrets = password ? [password, decodeURIComponent(password)] : [];
    return secrets.reduce((text, secret) => text.replaceAll(secret, "***"), message || code);
  }

  /**
   * Says that we are here, until `close`. `onBeat` hears of all who are, or of nobody while the
   * server is away. It resolves after the first beat.
   */
  async attend(
    self: Member,
    onNotice: (message: string) => void,
    onBeat: (members: Member[] | undefined) => void,
  ): Promise<void> {
    const { signal } = this.#closing;
    let wasAway = false;
    let strangers = 0;
    const beat = async () => {
      const members = await this.#callRoll(self).catch((error) => {
        if (wasAway || signal.aborted) return undefined;
        const reason = this.redis.status === "ready" ? ` (${this.explain(error)})` : "";
        return void onNotice(`The queue at ${this.name} does not answer${reason}. Trying on.`);
      });
      if (signal.aborted) return;
      if (wasAway && members) onNotice(`The queue at ${this.name} is back.`);
      wasAway = !members;
      const others = members?.filter(
        ({ role, dialect }) => role !== self.role && dialect !== self.dialect,
      );
      if (others?.[0] && others.length > strangers) onNotice(mismatch(self, others[0]));
      strangers = others?.length ?? strangers;
      onBeat(members?.filter(({ dialect }) => dialect === self.dialect));
    };
    await beat();
    void (async () => {
      while (await sleep(BEAT_MS, true, { signal }).catch(() => false)) await beat();
    })();
  }

  /** Others stop counting on us. */
  async leave(): Promise<void> {
    this.#closing.abort();
    await this.redis.del(keys.member(this.#id)).catch(() => {});
  }

  close(): void {
    this.#closing.abort();
    for (const client of this.#clients) client.disconnect();
  }

  async #callRoll(self: Member): Promise<Member[]> {
    const [ids] = await Promise.all([
      this.redis.smembers(keys.members),
      this.redis.set(keys.member(this.#id), JSON.stringify(self), "PX", SILENCE_MS),
      this.redis.sadd(keys.members, this.#id),
      this.redis.pexpire(keys.members, KEPT_MS),
    ]);
    const records = ids.length > 0 ? await this.redis.mget(ids.map(keys.member)) : [];
    const gone = ids.filter((_, index) => records[index] === null);
    if (gone.length > 0) await this.redis.srem(keys.members, gone);
    return records.flatMap((record) => member.safeParse(JSON.parse(record ?? "0")).data ?? []);
  }

  #client(options: Record<string, unknown>): Redis {
    const client = new Redis(this.#url.href, {
      retryStrategy: () => RETRY_MS,
      ...tlsOptions(this.#url),
      ...options,
    });
    // Each beat reports how the server is. With no listener, ioredis would print every failure.
    client.on("error", () => {});
    this.#clients.push(client);
    return client;
  }
}

function mismatch(self: Member, other: Member): string {
  return (
    `A ${other.role} has another toolchain (${other.dialect}, and here ${self.dialect}), ` +
    "so no jobs are shared with it. Run the same version of Ambience Studio on both."
  );
}
