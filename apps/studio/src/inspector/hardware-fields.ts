// The fields of networks, nodes, the links between them, and devices.

import {
  canBeGateway,
  type DrawnDevice,
  type Entity,
  type Manifest,
  networkKinds,
  optionsOf,
  pinSettingsOf,
  platformNamed,
  platforms,
} from "@ambience/manifest-model";
import { isBoard, networkTitles } from "../wording.ts";
import { choiceField, type Field, type Place, type Section, setting, textField } from "./fields.ts";

type Network = Manifest["networks"][number];
type Node = Manifest["nodes"][number];

export function networkSections({ name, kind, settings }: Network): Section[] {
  const entity: Entity = { kind: "network", name };
  const text = (key: string, label: string, example: string, otherwise: string) =>
    textField(label, [entity, key], settings[key], { example, otherwise });
  const kinds = networkKinds.map((value) => ({ value, label: networkTitles[value] }));
  const hasChannel = kind === "radio" || settings.channel !== undefined;
  return [
    {
      fields: [
        choiceField("Kind", [entity, "kind"], kind, kinds),
        text("cost", "Cost", "2500", "1000"),
        text("mtu", "Largest frame", "200", "by kind"),
        ...(hasChannel ? [text("channel", "Channel", "42", "from the project's key")] : []),
      ],
    },
    {
      heading: "In the simulator",
      fields: [
        text("latency", "Latency", "5ms", "by kind"),
        text("jitter", "Jitter", "1ms", "none"),
        text("bandwidth", "Bandwidth", "250kbps", "by kind"),
        text("loss", "Loss", "2%", "none"),
        text("duplicate", "Duplicates", "1%", "none"),
      ],
    },
  ];
}

const roles = [
  { value: "", label: "calls and serves" },
  { value: "calls", label: "only calls" },
  { value: "serves", label: "only serves" },
];

/** None, if the node is not on that network. */
export function linkFields({ networks }: Manifest, node: Node, network: string): Field[] {
  const link = node.networks.find(({ name }) => name === network);
  if (!link) return [];
  const kind = networks.find(({ name }) => name === network)?.kind;
  const at = (key: string): Place => [{ kind: "node", name: node.name }, "networks", network, key];
  const hasAddress = kind === "udp" || kind === "websocket" || link.address !== undefined;
  const hasPins = (kind === "xbee" && platformNamed(node.platform)?.pinout) || link.tx;
  const address = textField(`${network} address`, at("address"), link.address, {
    example: "127.0.0.1:9000",
    otherwise: "assigned",
  });
  // The manifest takes both pins or neither, so they share a field.
  const pins: Field = {
    control: "text",
    label: `${network} pins`,
    detail: "TX, RX",
    value: link.tx ? `${link.tx}, ${link.rx}` : "",
    example: "P1, P2",
    otherwise: "the board's",
    change(text) {
      const [tx, rx, ...rest] = text.split(/[\s,]+/).filter(Boolean);
      if ((tx && !rx) || rest.length > 0) return "Name two pins: TX, and then RX.";
      return [...setting(at("tx"), tx), ...setting(at("rx"), rx)];
    },
  };
  return [
    choiceField(`${network} role`, at("role"), link.role === "both" ? "" : link.role, roles),
    ...(hasAddress ? [address] : []),
    ...(hasPins ? [pins] : []),
  ];
}

export function nodeSections(manifest: Manifest, entry: Node): Section[] {
  const { name: node, platform, networks } = entry;
  const entity: Entity = { kind: "node", name: node };
  const joining = ({ name: network, kind }: Network): Field => {
    const isOn = networks.some(({ name }) => name === network);
    const canJoin = platformNamed(platform)?.links.includes(kind) ?? true;
    return {
      control: "check",
      label: `On ${network}`,
      detail: canJoin ? networkTitles[kind] : `no ${networkTitles[kind]}`,
      value: isOn,
      disabled: !isOn && !canJoin,
      change: (joins) => [{ type: joins ? "join" : "leave", node, network }],
    };
  };
  const titles = platforms.map(({ name, title }) => ({ value: name, label: title }));
  return [
    { fields: [choiceField("Platform", [entity, "platform"], platform, titles)] },
    {
      heading: "Networks",
      fields: manifest.networks.flatMap((each) => [
        joining(each),
        ...linkFields(manifest, entry, each.name),
      ]),
    },
  ];
}

/** The manifest takes both durations or neither, so the first to be set brings the other along. */
export function sleepSection({ name, sleep }: Node): Section {
  const usual = { every: "10s", awake: "200ms" };
  const field = (key: keyof typeof usual, label: string): Field => ({
    control: "text",
    label,
    value: sleep?.[key] ?? "",
    example: usual[key],
    change(text) {
      const place: Place = [{ kind: "node", name }, "sleep"];
      return setting(place, text.trim() ? { ...usual, ...sleep, [key]: text.trim() } : undefined);
    },
  });
  return { heading: "Sleep", fields: [field("every", "Wakes every"), field("awake", "Awake for")] };
}

/** Only a board has the choice, though any node that has the key can be rid of it. */
export function updatesSection({ nodes }: Manifest, { name, platform, updates }: Node): Section {
  if (!isBoard(platformNamed(platform)) && !updates) return { fields: [] };
  const gateways = nodes.filter((node) => {
    const candidate = platformNamed(node.platform);
    return candidate && canBeGateway(candidate);
  });
  // No node can have this name.
  const nearest = "(nearest)";
  const field: Field = {
    control: "choice",
    label: "New images",
    value: updates ? (updates.via ?? nearest) : "",
    options: [
      { value: "", label: "flashed by hand" },
      { value: nearest, label: "through the mesh" },
      ...gateways.map(({ name: via }) => ({ value: via, label: `through the mesh, from ${via}` })),
    ],
    change(via) {
      const place: Place = [{ kind: "node", name }, "updates"];
      return via === "" ? setting(place) : setting(place, via === nearest || { via });
    },
  };
  return { heading: "Updates", fields: [field] };
}

const deviceChoices: Record<string, string[]> = {
  active: ["high", "low"],
  pull: ["none", "up", "down"],
  start: ["input", "low", "high"],
};
const deviceExamples: Record<string, string> = { debounce: "20ms", scene: "7" };

/** Its pins, and the options of its kind. */
export function deviceFields({ nodes }: Manifest, device: DrawnDevice): Field[] {
  const { node, shortName, kind, pins, isBuiltIn } = device;
  const written = nodes
    .find(({ name }) => name === node)
    ?.devices.find(({ name }) => name === shortName)?.settings;
  const at = (key: string): Place => [{ kind: "node", name: node }, "devices", shortName, key];
  // A board whose only LED is a pixel of its display has no pin for it, and so no level.
  const options = isBuiltIn && kind === "led" && !pins.pin ? [] : optionsOf(kind);
  return [
    ...pinSettingsOf(kind).map((key) =>
      textField(`${shortName} ${key}`, at(key), pins[key], { example: "P0" }),
    ),
    ...options.map((key) => {
      const [label, choices] = [`${shortName} ${key}`, deviceChoices[key]];
      return choices
        ? choiceField(label, at(key), written?.[key], [{ value: "", label: "default" }, ...choices])
        : textField(label, at(key), written?.[key], {
            example: deviceExamples[key] ?? "1",
            otherwise: "default",
          });
    }),
  ];
}
