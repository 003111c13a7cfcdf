import { deviceKinds } from "../devices/kinds.ts";
import { httpMethods } from "../planner/servers/imports.ts";
import { networkKinds, platforms } from "../platforms.ts";
import type { manifestKeys, sections } from "../project/manifest-keys.ts";
import { MiB } from "../quantities.ts";
import {
  anyNumber,
  bitRate,
  duration,
  format,
  inAnyCase,
  named,
  nameOf,
  probability,
  seed,
  size,
  text,
  truth,
  valueFor,
  wholeNumber,
} from "./scalars.ts";
import { choice, either, fields, type Keys, listOf, mapOf, type Shape } from "./shape.ts";

type KeyOf<Part extends keyof typeof manifestKeys> = (typeof manifestKeys)[Part][number];

export const conditions = {
  latency: ["How long a simulated frame takes to arrive.", duration("2ms", "20ms")],
  jitter: ["How much the simulated latency varies.", duration("1ms", "5ms")],
  bandwidth: ["The simulated rate, in `bps`, `kbps`, `Mbps` or `Gbps`.", bitRate],
  loss: ["The chance that a simulated frame is lost: 0 to 1, or a percentage.", probability],
  duplicate: ["The chance that a simulated frame arrives twice.", probability],
} satisfies Keys;

export const networkTraits = {
  kind: ["What carries the frames. Each member's platform must have it.", choice(networkKinds)],
  mtu: ["The largest frame, from 95 B to 1 MiB. The default is the kind's.", size(95, MiB)],
  ...conditions,
} satisfies Keys;

export const platform = choice(platforms.map(({ name }) => name));

const network = fields<KeyOf<"network">>(
  {
    ...networkTraits,
    cost: ["What a hop over it adds to a route. 1000 by default.", anyNumber(0, 1e9)],
    channel: [
      "A radio's channel. By default it comes from the project's key.",
      wholeNumber(0, 100),
    ],
  },
  ["kind"],
);

const security = fields<KeyOf<"security">>({
  encrypt: ["Whether calls between nodes are encrypted, as they are by default.", truth],
  forward_secrecy: ["Adds a key exchange to each session, so that old ones stay secret.", truth],
});

const link = fields<KeyOf<"link">>({
  address: ["Where the node listens, such as `127.0.0.1:9000`. By default one is assigned.", text],
  role: [
    "Whether the node `calls`, `serves` or, by default, does `both` on this network.",
    choice(["calls", "serves", "both"]),
  ],
  tx: ["The pin on which a board sends to an XBee. It needs `rx`.", nameOf("pins")],
  rx: ["The pin on which a board hears an XBee. It needs `tx`.", nameOf("pins")],
});

const device = fields({
  kind: ["What it is. One of the board's own needs none.", choice(deviceKinds)],
  pin: ["The pin that it is connected to.", nameOf("pins")],
  scl: ["The clock pin of an `i2c`.", nameOf("pins")],
  sda: ["The data pin of an `i2c`.", nameOf("pins")],
  active: ["The level at which it is lit, pressed or tripped.", choice(["high", "low"])],
  pull: ["Which way a resistor pulls the input.", choice(["none", "up", "down"])],
  debounce: ["How long an input must be steady to count, up to 1s.", duration("20ms")],
  start: ["How a `gpio` starts.", choice(["input", "low", "high"])],
  scene: ["Which simulated place a `camera` or a `motion` sensor watches.", seed],
});

const fact = fields<KeyOf<"fact">>(
  {
    from: ["`INSTANCE.PROCEDURE` on this node, giving a number or a bool.", nameOf("measurements")],
    every: ["How often it is measured, from 10ms to 1h. 10s by default.", duration("1s", "10s")],
  },
  ["from"],
);

const sleep = fields<KeyOf<"sleep">>(
  {
    every: ["The time from one waking to the next.", duration("10s")],
    awake: [
      "How long it listens each time, or longer while it is being called.",
      duration("100ms"),
    ],
  },
  ["every", "awake"],
);

const updates = fields<KeyOf<"updates">>({
  via: [
    "The `nodejs`, `linux` or VM node that they come through. By default the nearest.",
    nameOf("nodes"),
  ],
});

const node = fields<KeyOf<"node">>(
  {
    platform: ["What the node's image runs on.", platform],
    networks: [
      "The networks that it is on: a list, or a map that gives each an `address` or a `role`.",
      either(listOf(nameOf("networks")), mapOf("Its link to this network.", link, "networks")),
    ],
    devices: [
      "The devices in its image, besides those that are wired to: a list, or a map to settings.",
      either(listOf(nameOf("own devices")), named("A device.", device, "own devices")),
    ],
    facts: ["What it measures for a wire's `where` to name.", named("A fact.", fact)],
    security: ["How the calls that this node serves are protected.", security],
    sleep: [
      "Turns its receivers off between wakings. Its calls wait at the last awake node.",
      sleep,
    ],
    updates: [
      "`true` lets a board take new images through the mesh. That halves its flash.",
      either(truth, { ...updates, type: "object" }),
    ],
  },
  ["platform"],
);

const group = fields<KeyOf<"group">>(
  {
    node: ["The node that it runs on.", nameOf("nodes")],
    kernel: ["`true` puts it in the kernel, with no isolation from it.", truth],
    memory: [
      "Its memory. By default up to 16 MiB, or on a board a share of what is free.",
      size(1, 2048 * MiB, "16KiB", "1MiB"),
    ],
    watchdog: ["How long it may compute without waiting. 2s by default.", duration("2s")],
    backoff: ["The longest wait before it is restarted. 1s by default.", duration("1s")],
  },
  ["node"],
);

const narrowedWire = fields<KeyOf<"dependency">>(
  {
    to: ["The instance or device that fills the slot.", nameOf("fitting servers")],
    allow: [
      "The procedures that may be called. All by default.",
      { type: "array", items: nameOf("slot's procedures") },
    ],
    where: [
      "A condition, such as `level <= 80`, on every call or on each procedure's.",
      either(text, {
        ...mapOf("The condition on its calls.", text, "slot's procedures"),
        type: "object",
      }),
    ],
  },
  ["to"],
);

export const config = mapOf("A config field.", {}, "config");

const instance = fields<KeyOf<"instance">>(
  {
    service: ["A folder under `services/`, or a service of the library.", nameOf("services")],
    in: ["A group, or a node on which it gets a group of its own.", nameOf("places")],
    deps: [
      "For each slot that the service needs, the instance or device that fills it.",
      mapOf(
        "What fills this slot. `{ to, allow, where }` narrows the wire.",
        either(nameOf("fitting servers"), narrowedWire),
        "slots",
      ),
    ],
    config: ["Values for the service's config fields. Each without a default needs one.", config],
  },
  ["service", "in"],
);

const method: Shape = {
  type: "string",
  pattern: `^(${inAnyCase(httpMethods.join("|"))})$`,
  examples: httpMethods,
};

const request = fields<KeyOf<"request">>({
  method: ["The HTTP method. `POST` by default.", method],
  path: ["What follows `url`, such as `/items/{id}`. By default, the procedure's name.", text],
});

const imported = fields<KeyOf<"import">>(
  {
    implements: ["The lidl service that describes it.", nameOf("interfaces")],
    via: ["The `nodejs` node that makes the requests.", nameOf("nodejs nodes")],
    url: ["The `http` or `https` address that every path follows.", text],
    headers: ["Sent with every request.", mapOf("A header's value.", text)],
    procedures: [
      "The request that each procedure makes.",
      mapOf("This procedure's request.", request, "imported procedures"),
    ],
    simulated: [
      "Each procedure's result in the simulator, which calls no server.",
      mapOf("This procedure's result.", valueFor("result"), "imported procedures"),
    ],
  },
  ["implements", "via", "url"],
);

const tls = fields<KeyOf<"tls">>(
  {
    certificate: ["The path of a certificate in PEM, from the project's folder.", text],
    key: ["The path of its key. Keep it in `.ambience/`, which git ignores.", text],
  },
  ["certificate", "key"],
);

const exported = fields<KeyOf<"export">>(
  {
    via: ["The `nodejs` node that listens.", nameOf("nodejs nodes")],
    port: ["The port, which exports may share. A free one by default.", wholeNumber(0, 65_535)],
    address: ["The IP address to listen on. `127.0.0.1` by default.", text],
    tls: ["Serves HTTPS, with these files.", tls],
  },
  ["via"],
);

export const deployment: Shape = {
  title: "Ambience deployment",
  description: "What runs where: `deployment.yaml`, or `deployment-NAME.yaml`.",
  ...fields<(typeof sections)[number]>(
    {
      format: ["The version of this file's format.", format],
      security: ["How calls between nodes are protected, unless a node says otherwise.", security],
      networks: ["What joins the nodes, by name.", named("A network.", network)],
      nodes: ["The machines, by name. Each gets one image.", named("A node.", node)],
      groups: [
        "Sets of instances that share memory and fail together, by name.",
        named("A group.", group),
      ],
      instances: ["The running services, by name.", named("An instance of a service.", instance)],
      imports: [
        "Outside REST services that slots can be wired to, by name.",
        named("An outside service.", imported),
      ],
      exports: [
        "The instances and devices that are served as REST.",
        mapOf("Where it is served.", exported, "servers"),
      ],
    },
    ["format"],
  ),
};
