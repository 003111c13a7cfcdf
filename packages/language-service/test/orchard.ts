// A project that names lidl's things in every place where YAML can. `@tag:name` marks one use.

const sources: Record<string, string> = {
  "interfaces/main.lidl": `namespace @ns:orchard::@inner:water;
enum @Mode:Mode { @drip:drip, flood }
struct @Dose:Dose { @litres:litres: u32; mode: @Mode:Mode; note: optional<string>; }
union<@T:T> @Maybe:Maybe { @some:some: @T:T; none: bool; }
union Order { @dose:dose: @Dose:Dose; stop: bool; }
service @Meter:Meter { @level:level() -> u32; }
service @Pump:Pump : @inner:water::@Meter:Meter {
    @run:run(@amount:amount: @Dose:Dose, mode: @ns:orchard::@inner:water::@Mode:Mode) -> @Maybe:Maybe<@Dose:Dose>;
    last() -> vector<Order::alternatives>;
    prime(@seconds:seconds: u8);
}
service Log { add(call: @Pump:Pump::call_union) -> bool; }
struct Other { litres: u32; drip: bool; }
`,
  "services/pump/service.yaml": `implements: @ns:orchard::@inner:water::@Pump:Pump
config:
  usual:
    type: "@ns:orchard::@inner:water::@Maybe:Maybe<ptr<@ns:orchard::@inner:water::@Dose:Dose>>"
    default: { @some:some: { @litres:litres: 1, mode: @drip:drip, note: drip } }
  other: { type: @ns:orchard::@inner:water::Other, default: { litres: 1, drip: true } }
`,
  "services/pump/pump.cpp": "void run(); // and no more",
  "services/log/service.yaml": `implements: '@ns:orchard::@inner:water::Log'
needs: { pump: @ns:orchard::@inner:water::@Pump:Pump, meter: @ns:orchard::@inner:water::@Meter:Meter, led: ambience::led }
`,
  "services/log/log.cpp": "",
  "deployment.yaml": `format: 1
networks: { wire: { kind: serial } }
nodes:
  shed: { platform: microbit-v2, networks: [wire] }
  hub:
    platform: nodejs
    networks: [wire]
    facts: { depth: { from: pump.@level:level } }
instances:
  pump:
    service: pump
    in: hub
    config: { usual: { @some:some: &dose { "@litres:litres": 2, mode: '@drip:drip' } } }
  spare: { service: pump, in: hub, config: { usual: { @some:some: *dose } } }
  either: { service: load_balancer, in: hub, deps: { a: pump, b: spare } }
  log:
    service: log
    in: hub
    deps:
      led: shed.led
      meter: { to: either, allow: [@level:level] }
      pump:
        to: pump
        allow: [@run:run, prime]
        where:
          @run:run: "(@amount:amount.@litres:litres) < depth && (mode == \\"@drip:drip\\" || @drip:drip != @amount:amount.mode)"
          prime: >-
            @seconds:seconds > 1 &&
            @seconds:seconds < 9
imports:
  far:
    implements: @ns:orchard::@inner:water::@Pump:Pump
    via: hub
    url: http://localhost:1
    procedures: { prime: { path: "/seconds/{@seconds:seconds}" }, @run:run: { path: /run } }
    simulated: { @run:run: { @some:some: { @litres:litres: 1, mode: flood } }, last: [@dose:dose] }
`,
  "deployment-small.yaml": `format: 1
nodes: { hub: { platform: nodejs } }
instances:
  pump: { service: pump, in: hub, config: { usual: { @some:some: { @litres:litres: 3, mode: flood } } } }
`,
  "tests/all.yaml": `deployments: [default]
fixed:
  instances:
    spare: { config: { usual: { @some:some: { @litres:litres: 2, mode: @drip:drip } } } }
steps:
  - call: either.@run:run
    with: { @amount:amount: { @litres:litres: 1, mode: @drip:drip }, mode: @drip:drip }
    expect: { @some:some: { @litres:litres: 1, mode: flood, note: litres } }
  - { call: far.@level:level }
  - { call: pump.last, expect: [@dose:dose, stop] }
  - call: log.add
    with: { call: { prime: { @seconds:seconds: 2 } } }
  - { call: log.add, with: { call: { @level:level: {} } } }
  - { call: shed.led.set, with: { on: true } }
  - { wired: log.pump, allows: [@run:run, prime] }
  - { placed: pump, config: { usual: { @some:some: { @litres:litres: 2, mode: @drip:drip } } } }
`,
};

const use = /@(\w+):(\w+)/g;

export const tags = [
  ...new Set(Array.from(Object.values(sources).join().matchAll(use), (m) => m[1])),
];

/** With the uses of `tag` marked, and the cursor in the last of them. */
export function orchard(tag = ""): Record<string, string> {
  const entries = Object.entries(sources).map(([path, text]) => {
    return [path, text.replace(use, (_, own, name) => (own === tag ? `«${name}»` : name))];
  });
  const last = entries.findLast(([, text]) => text?.includes("«"));
  if (last?.[1]) last[1] = last[1].replace(/(.*)«/s, "$1«‸");
  return Object.fromEntries(entries);
}

/** With one piece of one file replaced. */
export function orchardWith(path: string, old: string, text: string, all = orchard()) {
  if (!all[path]?.includes(old)) throw new Error(`${path} has no ${old}`);
  return { ...all, [path]: all[path].replace(old, text) };
}
