import { MiB } from "../quantities.ts";
import { rolloutEnds } from "../scenario/rollout-step.ts";
import { callErrors } from "../scenario/scenario.ts";
import { conditions, config, networkTraits, platform } from "./deployment.ts";
import {
  duration,
  energy,
  format,
  named,
  nameOf,
  seed,
  size,
  text,
  truth,
  valueFor,
  wholeNumber,
} from "./scalars.ts";
import {
  choice,
  either,
  fields,
  type Keys,
  listOf,
  mapOf,
  oneOrMore,
  type Shape,
} from "./shape.ts";

const placement = {
  service: ["It is an instance of this service.", nameOf("services")],
  node: ["It is on this node, or on one of these.", oneOrMore(nameOf("nodes"))],
  kernel: ["It is in the kernel, or with `false` is not.", truth],
  beside: ["It shares its group with all of these.", oneOrMore(nameOf("instances"))],
  apart: ["It shares its group with none of these.", oneOrMore(nameOf("instances"))],
  config: ["It has these values. Other fields may have any.", config],
} satisfies Keys;

const fixedNode = fields(
  {
    platform: ["The platform that it must have.", platform],
    networks: ["The networks that are within its reach.", listOf(nameOf("networks"))],
  },
  ["platform"],
);

export const site = {
  networks: [
    "The only networks that the manifest may have. They are simulated as written here.",
    named("A network of the site.", fields(networkTraits, ["kind"]), "networks"),
  ],
  nodes: [
    "The only nodes that the manifest may have.",
    named("A node of the site.", fixedNode, "nodes"),
  ],
  instances: [
    "Instances that the manifest must have.",
    named("What must be true of this instance.", fields(placement), "instances"),
  ],
} satisfies Keys;

const bounds = (measure: string, value: Shape) =>
  ({
    under: [`${measure} must be less than this.`, value],
    over: [`${measure} must be more than this.`, value],
  }) satisfies Keys;

const background = {
  background: ["If `true`, the next step begins without waiting for this one.", truth],
} satisfies Keys;

const at = {
  at: ["Narrows it to this node's link. Simulator only.", nameOf("nodes")],
} satisfies Keys;

/** The first key is the step's verb. */
const step = (keys: Keys) => fields(keys, Object.keys(keys).slice(0, 1));

const call = {
  call: ["Calls `INSTANCE.PROCEDURE` at the instance's node, as its owner.", nameOf("calls")],
  with: ["The arguments, by name.", mapOf("An argument.", {}, "arguments")],
  expect: ["The whole result. Without this or `error`, any success passes.", valueFor("result")],
  as: ["The instance by whose wires the call goes.", nameOf("instances")],
  within: ["Each call's deadline. 5s by default.", duration("500ms", "10s")],
} satisfies Keys;

const count = (what: string) => fields(bounds(what, wholeNumber(0, 1_000_000)));

const steps = [
  step({
    ...call,
    error: ["The error that the call must end in.", choice(callErrors)],
    repeat: ["How many times to call. Each call is checked.", wholeNumber(1, 1_000_000)],
    ...background,
    ...bounds("The time that each call takes", duration("100ms")),
  }),
  step({ wait: ["Lets time pass. In the simulator it is virtual.", duration("100ms", "2s")] }),
  step({ cut: ["Stops a network's traffic.", nameOf("networks")], ...at }),
  step({ heal: ["Ends a network's cut or degradation.", nameOf("networks")], ...at }),
  step({
    degrade: ["Gives a network other conditions. Simulator only.", nameOf("networks")],
    ...conditions,
    ...at,
  }),
  step({
    crash: ["Ends a group as a trap would. Its kernel restarts it.", nameOf("running groups")],
  }),
  step({ restart: ["Restarts a node, and waits until it is up.", nameOf("nodes")], ...background }),
  step({ "power-off": ["Switches a node off. Simulator only.", nameOf("nodes")] }),
  step({ "power-on": ["Switches a node on again. Simulator only.", nameOf("nodes")] }),
  step({
    press: ["Works a button, a motion sensor or a panel.", nameOf("devices")],
    button: ["The label of a panel's button.", text],
  }),
  fields(
    {
      set: ["Changes what a simulated device senses.", nameOf("devices")],
      to: ["What it senses from now on.", valueFor("twin's value")],
    },
    ["set", "to"],
  ),
  fields(
    {
      check: ["Looks at what a simulated device or a panel shows.", nameOf("devices")],
      expect: ["What it must show.", valueFor("twin's value")],
    },
    ["check", "expect"],
  ),
  step({ placed: ["Claims where an instance is in the plan.", nameOf("instances")], ...placement }),
  step({
    wired: ["Claims how the wire `INSTANCE.SLOT` is planned.", nameOf("wires")],
    to: ["It leads to this instance or device.", nameOf("servers")],
    kind: ["Its calls are of this kind.", choice(["direct", "ipc", "network"])],
    path: [
      "Its first-choice route: node, network, node, ...",
      listOf(either(nameOf("nodes"), nameOf("networks"))),
    ],
    allows: ["It allows exactly these procedures.", listOf(nameOf("slot's procedures"))],
  }),
  step({
    traffic: ["Bounds the bytes that a network has carried. Simulator only.", nameOf("networks")],
    ...bounds("The traffic", size(0, 1024 * MiB, "2KiB")),
  }),
  step({
    energy: ["Bounds the energy that a node has used. Simulator only.", nameOf("nodes")],
    of: [
      "The parts of it that count. All by default.",
      oneOrMore(choice(["idle", "listening", "computing", "sending"])),
    ],
    ...bounds("The energy", energy),
  }),
  step({ reset: ["Makes `traffic` and `energy` count from here on.", choice(["meters"])] }),
  step({
    rollout: ["Takes the running cluster to this deployment, in stages.", nameOf("deployments")],
    during: [
      "A call that is made over and over meanwhile.",
      fields({ ...call, every: ["How often. 20ms by default.", duration("20ms", "1s")] }, ["call"]),
    ],
    calls: ["Bounds how many of those calls are made.", count("The number of calls")],
    failed: ["Bounds how many of them fail. By default none may.", count("The number that fail")],
    ends: ["How the rollout must end. `finished` by default.", choice(rolloutEnds)],
  }),
];

export const scenario: Shape = {
  title: "Ambience scenario",
  description: "A test that runs on a fresh cluster: `tests/NAME.yaml`, or a lesson's check.",
  ...fields(
    {
      format: ["The version of this file's format. 1 by default.", format],
      title: ["What it shows, for people.", text],
      deployments: [
        "The manifests that it runs under. All by default.",
        { type: "array", items: nameOf("deployments"), minItems: 1 },
      ],
      on: ["Where it runs, if not both simulated and live.", choice(["sim", "live"])],
      seed: ["The seed that it is simulated with. 1 by default.", seed],
      fixed: ["The site, which no edit to the manifest can make easier.", fields(site)],
      steps: [
        "What it does, in order, up to the first step that fails.",
        { type: "array", items: either(...steps), minItems: 1 },
      ],
    },
    ["steps"],
  ),
};
