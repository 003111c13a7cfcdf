import { formatYaml } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { groupsOf, importFrom, importSite, shared, site } from "./support/orchard.ts";

const wiresOf = ({ plan }: ReturnType<typeof importFrom>) =>
  plan?.bindings.map((each) => `${each.client}.${each.slot} ${each.server} ${each.path.join(">")}`);

describe("a repository", () => {
  const imported = importSite(site);
  const file = (path: string) => imported.files?.get(path);

  test("keeps groups, routes and roles", () => {
    expect(groupsOf(imported)).toEqual([
      "office/office_priv!: diary_office",
      "office/plan_group: plan",
      "stake/stake_priv!: clock_stake pump",
    ]);
    expect(wiresOf(imported)).toEqual([
      "plan.diary diary_office office",
      "plan.pump pump office>udp-internet>mast>field>stake",
      "pump.clock clock_stake stake",
    ]);
    expect(file("deployment.yaml")).toMatchInlineSnapshot(`
      "format: 1

      networks:
        udp-internet: { kind: udp }
        rest-http: { kind: udp }
        field: { kind: xbee, cost: 3000 }

      nodes:
        # Its address on field was 0x0021.
        # It was on the platform nrf52_stake.
        stake: { platform: nrf52840-dk, networks: { field: { role: serves } } }
        # It was on the platform x86_64_shed.
        mast:
          platform: linux
          networks: { field: { role: calls }, udp-internet: { address: 127.0.0.1 } }
        # It was on the platform x86_64_shed.
        office:
          platform: x86-64-vm
          networks: { rest-http: { role: serves }, udp-internet: { role: calls } }
        rest_gateway: { platform: nodejs, networks: { rest-http: { role: calls } } }

      groups:
        stake_priv: { node: stake, kernel: true }
        plan_group: { node: office }
        office_priv: { node: office, kernel: true }

      instances:
        # It was exported on field, at 0. Here 'ambience call' reaches any instance.
        pump:
          service: drip_pump
          in: stake_priv
          deps: { clock: clock_stake }
        plan:
          service: planner
          in: plan_group
          deps: { pump: pump, diary: diary_office }
        # It stands for the node service 'clock' of 'stake'.
        clock_stake:
          service: clock
          in: stake_priv
        # It stands for the node service 'diary' of 'office'.
        diary_office:
          service: diary
          in: office_priv
        # Never placed:
        # spare:
        #   service: hand_pump
        #   in: NODE
        #   deps: { nonsense: nothing }

      exports:
        # It was at /plan.
        plan: { via: rest_gateway }
      "
    `);
  });

  test("warns of each thing that changes, where it is written", () => {
    const told = imported.diagnostics.map(
      ({ code, file, start }) => `${code} ${file}:${start.line}`,
    );
    expect(told).toMatchInlineSnapshot(`
      [
        "unplaced-instance repo/sites/east/site.py:13",
        "nearest-platform repo/sites/east/site.py:4",
        "nearest-platform repo/sites/east/site.py:6",
        "nearest-platform repo/sites/east/site.py:9",
        "rest-export repo/sites/east/site.py:16",
        "node-service repo/sites/east/site.py:12",
        "node-service repo/sites/east/site.py:14",
      ]
    `);
  });

  test("brings lidl files with their imports, and the YAML form as lidl", () => {
    expect([...(imported.files?.keys() ?? [])].sort()).toMatchInlineSnapshot(`
      [
        "deployment.yaml",
        "interfaces/clock.lidl",
        "interfaces/diary.lidl",
        "interfaces/errors.lidl",
        "interfaces/pump.lidl",
        "interfaces/units.lidl",
        "services/clock/clock.cpp",
        "services/clock/service.yaml",
        "services/diary/diary.cpp",
        "services/diary/service.yaml",
        "services/drip_pump/drip_pump.cpp",
        "services/drip_pump/service.yaml",
        "services/hand_pump/hand_pump.cpp",
        "services/hand_pump/service.yaml",
        "services/planner/planner.cpp",
        "services/planner/service.yaml",
      ]
    `);
    expect(file("interfaces/pump.lidl")).toContain(
      '// import "./not_this";\nimport "./units";\nimport "./errors";\n',
    );
    expect(file("interfaces/diary.lidl")).toMatchInlineSnapshot(`
      "namespace orchard;

      import "./units";

      enum Mood {
          calm,
          cross,
      }

      struct<T> Page {
          lines: vector<T>;
      }

      service Diary {
          note(mood: Mood, dose: Dose) -> bool;
          close();
      }
      "
    `);
  });

  test("writes YAML that is already formatted", () => {
    const listed = importFrom({
      "a.py": 'instance("a", camera); deploy("edge", ["a"])',
    });
    expect(listed.files?.get("deployment.yaml")).toContain("[udp-internet]");
    for (const [path, text] of [...imported.files, ...listed.files]) {
      if (path.endsWith(".yaml")) expect(formatYaml(path, text)).toEqual({ text });
    }
  });

  test("reads files as Windows saves them", () => {
    const saved = importSite(`\uFEFF${site.replaceAll("\n", "\r\n")}`);
    expect(saved.files).toEqual(imported.files);
  });

  test("gives an empty interface and a warning for a lidl file that is not there", () => {
    const python = Object.entries(shared).filter(([path]) => path.endsWith(".py"));
    const { files, warnings } = importFrom(
      { ...Object.fromEntries(python), "repo/sites/east/site.py": site },
      "/repo/sites/east",
    );
    expect(files?.get("interfaces/Pump.lidl")).toContain("service Pump {}");
    expect(warnings.join()).toContain("a_services.py:3:28: warning: '//schemas/pump.lidl' was not");
  });
});

const vm = `node(name="vm", platform="x86_64_shed")
serv_instance(name="a", serv=hand)
serv_instance(name="b", serv=hand)
`;

test.each([
  ['deploy(node="vm", groups=["a", "b"])', ["vm/b_group: b", "vm/vm_priv!: a"]],
  ['deploy(node="vm", groups=["", "a"])', ["vm/a_group: a"]],
  ['group(name="g", services=["a", "b"]); deploy(node="vm", groups=["g"])', ["vm/g!: a b"]],
  ['group(name="g", services=["a", "b"]); deploy(node="vm", groups=["", "g"])', ["vm/g: a b"]],
  ['deploy(node="vm", groups=["a"]); deploy(node="vm", groups=["b"])', ["vm/vm_priv!: b"]],
  ['deploy(node="vm", groups=["g"]); group(name="g", services=["b"])', ["vm/g!: b"]],
  ['group(name="vm", services=["a"]); deploy(node="vm", groups=["vm"])', ["vm/vm_group!: a"]],
  [
    'serv_instance(name="2.x", serv=hand); deploy(node="vm", groups=["2.x"])',
    ["vm/vm_priv!: x2_x"],
  ],
])("%s makes the groups %j", (python, groups) => {
  expect(groupsOf(importSite(vm + python))).toEqual(groups);
});

test("deps that are left out are whatever on the node has each slot's name", () => {
  const imported = importSite(`${vm}serv_instance(name="pump", serv=hand)
serv_instance(name="plan", serv=planner)
deploy(node="vm", groups=["", "pump", "plan"])`);
  expect(wiresOf(imported)).toEqual(["plan.diary diary_vm vm", "plan.pump pump vm"]);
});

test("an undeclared platform is taken by its name, unless that is a slip or tells nothing", () => {
  const on = (platform: string) =>
    importFrom({ "a.py": `node(name="n", platform="${platform}"); deploy(node="n", groups=[])` });
  expect(on("raspberry_pi3").plan?.nodes[0]?.platform.name).toBe("linux");
  for (const name of ["nrf5284", "toaster"]) {
    expect(on(name).errors[0]).toContain("unknown platform");
  }
});

test("a folder by itself has the original's platforms and implementations", () => {
  const imported = importFrom({
    "site.py": `node(name="mcu", platform="nrf52840")
serv_instance(name="sampler", serv=weather_sampler,
              deps={"alarm": node_local, "sensor": "weather_sensor.localnode"})
deploy(node="mcu", groups=["", "sampler"])`,
  });
  expect(groupsOf(imported)).toEqual([
    "mcu/mcu_priv!: alarm_mcu weather_sensor_mcu",
    "mcu/sampler_group: sampler",
  ]);
  expect(imported.plan?.nodes[0]?.platform.name).toBe("nrf52840-dk");
  expect(imported.warnings[0]).toContain("no .ambience folder was found");
});

describe("the papers' spelling", () => {
  const listing = `instance(name="sieve", service=seed_sieve)
instance(name="hopper",
         service=seed_hopper,
         dependencies={"next":
                       "sieve"})
export(service="hopper", networks={"udp-internet": 4000})
group(name="line", services=["sieve", "hopper"])
deploy(node="mill_microcontroller", groups=["line"])
`;

  test("may leave out services and nodes", () => {
    const imported = importFrom({ "listing.py": listing });
    expect(groupsOf(imported)).toEqual(["mill_microcontroller/line!: hopper sieve"]);
    expect(wiresOf(imported)).toEqual(["hopper.next sieve mill_microcontroller"]);
    expect(imported.diagnostics.map(({ code }) => code)).toEqual([
      "undeclared-node",
      "undeclared-implementation",
      "undeclared-implementation",
    ]);
  });

  test("but not have a stray brace", () => {
    const { errors } = importFrom({ "listing.py": `${listing}}\n` });
    expect(errors).toEqual([expect.stringMatching(/^listing.py:9:1: error: unexpected '}'/)]);
  });
});

const plan = (deps: string, groups = '"a", "plan"') =>
  `serv_instance(name="plan", serv=planner, deps={${deps}})\ndeploy(node="vm", groups=[${groups}])`;

test.each([
  [
    plan('"pump": "a", "diary": "a"'),
    "4:70: error: slot 'diary' of 'plan' needs the interface orchard::Diary, but 'a' implements orchard::Pump",
  ],
  [plan('"pump": "b", "diary": node_local'), "4:56: error: instance 'b' is not placed"],
  [plan('"pump": "a"'), "4:1: error: slot 'diary' of instance 'plan' is not in its deps"],
  [plan('"pmup": "a"'), "4:48: error: 'planner' has no slot 'pmup'\n  hint: did you mean 'pump'?"],
  [plan('"pump": "a", "diary": "dairy.localnode"'), "node 'vm' has no node service 'dairy'"],
  [plan('"pump": 7'), "4:56: error: expected a string for 'pump', but found an int"],
  [plan("", '"a", "a"'), "5:32: error: instance 'a' is placed twice"],
  [
    `${plan('"pump": "b", "diary": node_local')}\nnode(name="far", platform="base"); deploy(node="far", groups=["b"])`,
    "4:56: error: no route from 'plan' on node 'vm' to 'b' on node 'far'",
  ],
  ['deploy(node="wm", groups=[])', "4:13: error: unknown node 'wm'"],
  ['deploy(node="vm", group=[])', "4:1: error: deploy() has no argument 'group'"],
  [
    'instance(name="c", service=plannr); deploy(node="vm", groups=["c"])',
    "did you mean 'planner'?",
  ],
  [
    'platform(name="base", inherit="x86_64_shed"); deploy(node="vm", groups=[])',
    "inherits from itself",
  ],
  [
    'serv_instance(name="c", serv=pumps.get_service("orchard::Pmup").implement(name="c")); deploy(node="vm", groups=["c"])',
    "4:48: error: repo/schemas/pump.lidl has no service 'orchard::Pmup'",
  ],
  ['ambience_studio = {"format": 2}', '4:30: error: this version reads only "format": 1'],
  ['ambience_studio = {"format": 1, "files": {"../x.md": ""}}', "cannot take the file '../x.md'"],
  ["", "no file here deploys anything"],
])("a mistake is located: %s", (python, message) => {
  const { files, errors } = importSite(vm + python);
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect(files).toBeUndefined();
});

test("what the original drops or cannot start gets a warning", () => {
  const { warnings, files } =
    importSite(`${vm}relay = pump_if.implement(name="relay", deps={"next": pump_if})
serv_instance(name="a", serv=relay, deps={"next": "b"})
serv_instance(name="b", serv=relay, deps={"next": "a"})
export(service="a", networks={"udp-internet": None})
deploy(node="vm", groups=["a", "b"])`);
  expect(files).toBeDefined();
  expect(warnings.join()).toMatch(/7:31: warning: node 'vm' has no exporter.*6:51: .* in a cycle/s);
});

test("an error in a lidl file is shown in that file, unless only an unplaced instance needs it", () => {
  const broken = { "repo/core/diary.yaml": "Diary: { type: servise }" };
  expect(importSite(site, broken).errors[0]).toMatch(/^repo\/core\/diary.yaml:1:16: /);
  const unplaced = `${vm}serv_instance(name="c", serv=planner)\ndeploy(node="vm", groups=["a"])`;
  expect(importSite(unplaced, broken).errors).toEqual([]);
  const units = { "repo/schemas/units.lidl": "namespace orchard;\nstruct Dose { litres: f33; }" };
  expect(importSite(site, units).errors[0]).toMatch(/^repo\/schemas\/units.lidl:2:23: /);
});
