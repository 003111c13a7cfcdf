import { findNamed } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { sketchOf } from "../src/changes/sketch.ts";
import type { Design, Rollout } from "../src/index.ts";
import {
  designOf,
  field,
  placing,
  pretendRollout,
  pretendToBuild,
  row,
} from "./support/designs.ts";
import { absentees, allGaps } from "./support/gaps.ts";
import { pairOf } from "./support/pairs.ts";

const storyOf = ({ preview }: Rollout) =>
  preview.waves.map(({ stage, text }) => `${stage}: ${text}`);
const movesOf = ({ waves }: Rollout, node: string) =>
  waves.flatMap(({ moves }) => moves).filter((move) => move.node === node);
const groupsIn = (rollout: Rollout, node: string) =>
  movesOf(rollout, node).map(({ after }) =>
    after.plan.groups
      .filter((group) => group.node === node && group.instances.length > 0)
      .map(({ name, instances }) => `${name}: ${instances.join(" ")}`)
      .sort(),
  );

async function safely(from: Design | undefined, to: Design) {
  const rollout = await pretendRollout(from, to);
  expect(allGaps(from, rollout)).toEqual([]);
  return rollout;
}

const between = (site: string, before: string[], after: string[]) =>
  safely(designOf(placing(site, ...before)), designOf(placing(site, ...after)));

describe("hosted nodes", () => {
  test("a service moves along a route that goes through its old home", async () => {
    const rollout = await between(row, ["r in a > x", "x in b"], ["r in a > x", "x in c"]);
    expect(storyOf(rollout)).toEqual([
      "start: b learns the new routes; c starts x.",
      "switch: a switches to the new release.",
      "stop: b stops x.",
    ]);
    expect(rollout.bystanders.map(({ node }) => node)).toEqual(["d"]);
    expect(rollout.preview.nodes.flatMap(({ restarted }) => restarted)).toEqual([]);
  });

  test("a forwarder keeps the old route until its client has switched", async () => {
    const rollout = await between(row, ["r in a > x", "x in d"], ["r in a > x", "x in b"]);
    expect(storyOf(rollout)).toEqual([
      "start: b starts x.",
      "switch: a switches to the new release.",
      "stop: b drops the old routes; c drops the old routes; d stops x.",
    ]);
  });

  test("two services swap nodes", async () => {
    const clients = ["p in a > x", "q in b > y"];
    const rollout = await between(
      row,
      [...clients, "x in a", "y in b"],
      [...clients, "x in b", "y in a"],
    );
    expect(storyOf(rollout)).toEqual([
      "start: a starts y; b starts x.",
      "switch: a switches to the new release; b switches to the new release.",
      "stop: a stops x; b stops y.",
    ]);
  });

  test("a service and its dependency start from the bottom, and stop from the top", async () => {
    const rollout = await between(
      row,
      ["p in a > r", "r in a > x", "x in b"],
      ["p in a > r", "r in c > x", "x in d"],
    );
    expect(storyOf(rollout)).toEqual([
      "start: b learns the new routes; d starts x.",
      "start: c starts r.",
      "switch: a switches to the new release.",
      "stop: a stops r.",
      "stop: b stops x.",
    ]);
  });

  const grouped = `${row}groups: { g: { node: a }, h: { node: b } }\n`;

  test("a client in its server's group restarts once, before or after", async () => {
    const [together, apart] = [
      ["r in g > x", "x in g"],
      ["r in g > x", "x in b"],
    ];
    expect(groupsIn(await between(grouped, together, apart), "a")).toEqual([["g: r"]]);
    expect(groupsIn(await between(grouped, apart, together), "a")).toEqual([["g: x r"]]);
  });

  test("a group that gains and loses restarts once for those who stay", async () => {
    const clients = ["m in c > x y", "s in g"];
    const rollout = await between(
      grouped,
      [...clients, "x in g", "y in d"],
      [...clients, "x in d", "y in g"],
    );
    expect(groupsIn(rollout, "a")).toEqual([["g.leaving: x", "g: s y"], ["g: s y"]]);
  });

  test("two groups whose members call what they swap", async () => {
    const clients = ["p in g > x", "q in h > y"];
    const rollout = await between(
      grouped,
      [...clients, "x in g", "y in h"],
      [...clients, "x in h", "y in g"],
    );
    expect(rollout.preview.notices.map(({ kind }) => kind)).not.toContain("calls-may-fail");
    expect([groupsIn(rollout, "a"), groupsIn(rollout, "b")].flat(2)).toContainEqual(
      expect.stringContaining(".arriving"),
    );
  });

  test("an instance whose code is gone serves until its client is rewired", async () => {
    const from = designOf(placing(row, "p in a > old", "old in b > x", "x in c"));
    const to = designOf(placing(row, "p in a > x", "x in c").replace("relay", "link"), {
      "services/relay/service.yaml": undefined,
      "services/relay/relay.cpp": undefined,
      "services/link/service.yaml": from.files.get("services/relay/service.yaml"),
      "services/link/link.cpp": "",
    });
    const rollout = await safely(from, to);
    const bridge = movesOf(rollout, "b")[0].after.plan;
    expect(findNamed(bridge.instances, "old").earlier.name).toBe("relay");
  });

  test("a moved service gets its new code, and the old place keeps the old", async () => {
    const from = designOf(placing(row, "r in a > x", "x in b"));
    const to = designOf(placing(row, "r in a > x", "x in c"), {
      "services/probe/probe.cpp": "int edited;",
    });
    const rollout = await safely(from, to);
    const codeOn = (node: string) =>
      findNamed(movesOf(rollout, node)[0].after.plan.instances, "x").earlier;
    expect([codeOn("b")?.name, codeOn("c")]).toEqual(["probe", undefined]);
    expect(rollout.preview.nodes.find(({ node }) => node === "b").method).toBe("groups");
    expect(rollout.preview.notices.map(({ kind }) => kind)).not.toContain("restart");
  });

  test("a server that gains a procedure goes before its client, and one that loses it after", async () => {
    const manifest = placing(row, "r in a > x", "x in b");
    const lidl = "namespace farm;\nservice sensor { sample() -> u32; reset(); }\n";
    const [plain, richer] = [
      designOf(manifest),
      designOf(manifest, { "interfaces/farm.lidl": lidl }),
    ];
    const order = async (from: Design, to: Design) =>
      (await safely(from, to)).preview.waves.map(({ nodes }) => nodes);
    expect(await order(plain, richer)).toEqual([["b"], ["a"]]);
    expect(await order(richer, plain)).toEqual([["a"], ["b"]]);
  });

  test("a node is added, and another removed", async () => {
    const other = row.replace("  d: {", "  e: {");
    const from = designOf(placing(row, "r in c > x", "x in d"));
    const rollout = await safely(from, designOf(placing(other, "r in c > x", "x in e")));
    expect(storyOf(rollout)).toEqual([
      "start: e starts x.",
      "switch: c switches to the new release.",
      "stop: d stops.",
    ]);
  });

  test("a first release starts servers and forwarders before their clients", async () => {
    const rollout = await safely(undefined, designOf(placing(row, "r in a > x", "x in c")));
    expect(rollout.preview.waves.map(({ nodes }) => nodes)).toEqual([["b", "c"], ["a"], ["d"]]);
  });

  test("nothing changes, or only the kernel", async () => {
    const design = designOf(placing(row, "r in a > x", "x in b"));
    expect(await pretendRollout(design, { ...design })).toMatchObject({
      waves: [],
      preview: { notices: [] },
    });
    const build = async (request) => {
      const built = await pretendToBuild(request);
      built.images[0].identity = "newer";
      return built;
    };
    const { waves, preview } = await pretendRollout(design, { ...design }, { build });
    expect(waves).toMatchObject([{ moves: [{ node: "a", after: { identity: "newer" } }] }]);
    expect(preview.notices[0].text).toBe(
      "a gets a new image, as Ambience or the keys have changed.",
    );
  });
});

describe("boards", () => {
  const imagesOf = ({ preview }: Rollout) =>
    Object.fromEntries(preview.nodes.map(({ node, images }) => [node, images]));

  test("take one image each where that is safe", async () => {
    const rollout = await between(
      field,
      ["r in near > x", "x in near"],
      ["r in near > x", "x in far"],
    );
    expect(imagesOf(rollout)).toEqual({ far: 1, hub: 0, near: 1 });
  });

  test("start what moves before it stops, though nothing is wired to it", async () => {
    const { preview } = await between(
      field,
      ["x in near", "r in hub > y", "y in hub"],
      ["x in far", "r in hub > y", "y in near"],
    );
    expect(preview.waves.slice(0, 2).map(({ text }) => text)).toEqual([
      "far starts x.",
      "near starts y, and stops x.",
    ]);
  });

  test("take a bridge only on one side of a swap", async () => {
    const clients = ["p in near > x", "q in far > y"];
    const rollout = await between(
      field,
      [...clients, "x in near", "y in far"],
      [...clients, "x in far", "y in near"],
    );
    expect(Object.values(imagesOf(rollout)).sort()).toEqual([0, 1, 2]);
  });

  test("go without a bridge that does not fit, and say so", async () => {
    const from = designOf(placing(field, "m in hub > x y", "x in near", "y in hub"));
    const to = designOf(placing(field, "m in hub > x y", "x in hub", "y in near"));
    expect(imagesOf(await safely(from, to)).near).toBe(2);

    const build = async (request) =>
      request.plan.bridge?.node === "near"
        ? { ok: false, diagnostics: [] }
        : pretendToBuild(request);
    const rollout = await pretendRollout(from, to, { build });
    expect(imagesOf(rollout).near).toBe(1);
    expect(allGaps(from, rollout)).toEqual(["m > x: near does not run it"]);
    expect(rollout.preview.notices.map(({ text }) => text)).toEqual(
      expect.arrayContaining([
        "No image that bridges the two releases fits near, so it goes straight to the new one.",
        "Calls from m to x may fail for a while, as near cannot hold both releases at once.",
      ]),
    );
  });
});

describe("a node that sleeps", () => {
  const drowsy = field.replace(
    "[air], updates",
    "[air], sleep: { every: 2s, awake: 50ms }, updates",
  );
  const [awake, asleep] = [field, drowsy].map((site) =>
    designOf(placing(site, "r in hub > x", "x in far")),
  );

  test("begins to after its holder and its clients know, and ends before", async () => {
    const order = async (from: Design, to: Design) =>
      (await safely(from, to)).preview.waves.map(({ nodes }) => nodes);
    expect(await order(awake, asleep)).toEqual([["near"], ["hub"], ["far"]]);
    expect(await order(asleep, awake)).toEqual([["far"], ["hub"], ["near"]]);
  });

  test("gains a service, and loses it", async () => {
    const before = designOf(placing(drowsy, "r in hub > x", "x in hub"));
    await safely(before, asleep);
    await safely(asleep, before);
  });
});

describe("generated pairs of manifests", () => {
  const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
  const count = Number(process.env.ROLLOUT_SEEDS ?? 60);
  /** A board that is new, or is removed, has nobody to update it. */
  const flashable = seeds(6).map((index) => `h${index}`);
  /** No order of waves covers these, and the preview says so. */
  const isBridged = ({ preview }: Rollout) =>
    !preview.notices.some(({ text }) =>
      /changes its (platform|sleep)|No image that bridges/.test(text),
    );

  test("every wire leads to its server at every point, and each node ends with its release's image", async () => {
    let [bridges, followed] = [0, 0];
    for (const seed of seeds(count)) {
      const [from, to] = pairOf(seed);
      const rollout = await pretendRollout(from, to, { flashable });
      if (isBridged(rollout)) {
        followed++;
        expect(
          [...allGaps(from, rollout), ...absentees(from, to, rollout)],
          `seed ${seed}`,
        ).toEqual([]);
      }
      for (const { node, status } of rollout.preview.changes.nodes) {
        const moves = movesOf(rollout, node);
        bridges += moves.filter(({ after }) => after?.plan.bridge).length;
        if (status === "same" && moves.length === 0) continue;
        expect(moves.at(-1).after?.plan, `seed ${seed}`).toBe(sketchOf(to, node) && to.plan);
        expect(moves.map(({ before }) => before?.identity).slice(1)).toEqual(
          moves.map(({ after }) => after?.identity).slice(0, -1),
        );
      }
    }
    expect(followed).toBeGreaterThan(count * 0.75);
    expect(bridges).toBeGreaterThan(count / 2);
  });

  test("an instance restarts only if it, its group or its node must", async () => {
    let restarts = 0;
    for (const seed of seeds(count / 2)) {
      const [from, to] = pairOf(seed);
      const { preview } = await pretendRollout(from, to, { flashable });
      for (const { node, method, restarted } of preview.nodes) {
        if (method === "restart" || method === "mesh") continue;
        const programOf = (design: Design, name: string) => {
          const { group } = findNamed(design.plan.instances, name);
          return group + sketchOf(design, node).programs.get(group);
        };
        const needless = restarted.filter((name) => programOf(from, name) === programOf(to, name));
        expect(needless, `seed ${seed}`).toEqual([]);
        restarts += restarted.length;
      }
    }
    expect(restarts).toBeGreaterThan(count / 4);
  });

  test("with peers in a cycle, the preview names every wire that may fail", async () => {
    let gaps = 0;
    for (const seed of seeds(count / 2)) {
      const [from, to] = pairOf(seed, { cycles: true });
      const rollout = await pretendRollout(from, to, { flashable });
      if (!isBridged(rollout)) continue;
      const warned = rollout.preview.notices
        .filter(({ kind, text }) => kind === "calls-may-fail" && text.includes("for a while"))
        .flatMap(({ instances }) => instances);
      const servers = allGaps(from, rollout).map((gap) => gap.split(/ > |:/)[1]);
      expect(
        servers.filter((server) => !warned.includes(server)),
        `seed ${seed}`,
      ).toEqual([]);
      gaps += servers.length;
    }
    expect(gaps).toBeGreaterThan(0);
  });

  test("giving every node its new image at once leaves gaps", async () => {
    const [from, to] = ["b", "c"].map((home) =>
      designOf(placing(row, "r in a > x", `x in ${home}`)),
    );
    const moves = to.plan.nodes.map(({ name }) => ({ node: name, after: { plan: to.plan } }));
    expect(allGaps(from, { waves: [{ moves }] } as Rollout)).toEqual([
      "r > x: c does not run it",
      "r > x: b does not run it",
      "r > x: b does not forward a,ab,b,bc,c",
    ]);
  });
});
