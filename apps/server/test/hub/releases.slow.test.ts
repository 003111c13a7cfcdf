import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256Of } from "@ambience/agent/protocol";
import type { ReleaseDetail } from "@ambience/studio-api";
import { expect, onTestFinished, test } from "vitest";
import { edit } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { draw, fieldProject, manifestWithProbeOn } from "../../../cli/test/support/field.ts";
import { hubLimits } from "../../src/hub/limits.ts";
import { rotateKey } from "../../src/project/index.ts";
import { refusal, standIn, studioOn } from "./support.ts";

async function deployed() {
  const root = await fieldProject();
  const studio = await studioOn(root);
  const agent = await standIn(await studio.invite(["north", "south"])).run();
  await studio.rollOut();
  const release = async (number: number): Promise<ReleaseDetail> =>
    (await studio.get(`/api/field/releases/${number}`)).json();
  const setTarget = (target: number) => draw(root, manifestWithProbeOn("north", target));
  return { ...studio, root, agent, release, setTarget, folder: join(root, ".ambience/hub") };
}

test("what is rolled out is the preview that was named, and only while it holds", async () => {
  const { root, agent, preview, post, rollOut, release, setTarget, when, get } = await deployed();
  expect(await refusal(409, post("rollouts", { preview: (await preview()).id }))).toContain(
    "already",
  );
  await setTarget(30);
  const shown = await preview();
  await setTarget(40);
  const later = await preview();
  expect(await rollOut(shown)).toMatchObject({
    current: 2,
    nodes: [{ release: 2 }, { release: 2 }],
  });
  const { files, images } = await release(2);
  expect(new Map(files).get("deployment.yaml")).toContain("target: 30");
  const image = await (await get("/api/field/releases/2/images/south")).arrayBuffer();
  expect(sha256Of(Buffer.from(image))).toBe(images[1]?.sha256);
  expect(agent.order?.nodes[1]?.image.sha256).toBe(images[1]?.sha256);
  expect(await refusal(409, post("rollouts", { preview: later.id }))).toContain("out of date");
  expect(await refusal(409, post("rollouts/cancel"))).toContain("No rollout");
  await expect(preview({ release: 9 })).rejects.toThrow("The hub keeps 1, 2");

  await edit(root, "deployment.yaml", "nodes:\n", "nodes:\n  east: { platform: nodejs }\n");
  const blocked = await preview();
  expect(blocked.blockers).toMatchObject([{ kind: "no-agent", nodes: ["east"] }]);
  await post("agents/field/nodes", { nodes: ["east"] });
  expect((await preview()).blockers).toEqual([]);
  agent.stop();
  expect((await when(({ agents }) => agents[0]?.isAway)).nodes[0]?.health).toBe("silent");
  expect(await refusal(409, post("rollouts", { preview: blocked.id }))).toContain("is away");
  await edit(root, "deployment.yaml", "sensor: probe", "sensor: porbe");
  await expect(preview()).rejects.toThrow("unknown instance");
});

test("old releases are pruned, but not the one that the field goes back to", async () => {
  const { keptReleases } = hubLimits;
  hubLimits.keptReleases = 1;
  onTestFinished(() => void Object.assign(hubLimits, { keptReleases }));
  const { folder, preview, rollOut, release, setTarget } = await deployed();
  const first = await release(1);
  for (const target of [30, 40]) {
    await setTarget(target);
    await rollOut();
  }
  const { releases, current } = await rollOut(await preview({ release: 2 }));
  expect([current, releases.map(({ number }) => number)]).toEqual([2, [2, 3]]);
  expect(await readdir(join(folder, "releases"))).toEqual(["2.json", "3.json"]);
  const objects = await readdir(join(folder, "objects"));
  expect(first.images.map(({ sha256 }) => objects.includes(sha256))).toEqual([true, false]);
  expect((await preview()).to).toBe(4);
});

test("damage is reported and never served, and bars no later rollout", async () => {
  const { folder, agent, get, state, rollOut, setTarget, close, root } = await deployed();
  const image = agent.order?.nodes[0]?.image;
  if (!image) throw new Error("The node has no order.");
  const file = join(folder, "objects", image.sha256);
  await writeFile(file, (await readFile(file)).reverse());
  await expect(agent.fetch(image)).rejects.toThrow("does not match its hash");
  expect(await refusal(409, get("/api/field/releases/1/images/north"))).toContain("is damaged");
  expect((await state()).problems).toEqual([expect.stringContaining(image.sha256)]);
  await setTarget(30);
  expect(await rollOut()).toMatchObject({ current: 2, problems: [], rollout: { from: 1 } });
  expect(sha256Of(await agent.fetch(image))).toBe(image.sha256);

  await close();
  await edit(folder, "releases/2.json", "deployment.yaml", "deployment-x.yaml");
  const next = await studioOn(root);
  expect(await refusal(409, next.get("/api/field/releases/2"))).toContain(
    "signature does not hold",
  );
  expect((await next.state()).problems).toEqual([expect.stringContaining("releases/2.json")]);
  await agent.report();
  const { from, to, preview: shown } = await next.preview();
  expect([from, to]).toEqual([undefined, 3]);
  expect(shown.notices[0]?.text).toContain("rolled out as a first release");
});

test.each([
  ["ledger.json", '"format":1', '"format":2', "ledger.json is from a newer Ambience"],
  ["agents.json", '"agents":', '"agents"', "agents.json is damaged: it is not JSON"],
  ["agents.json", '"nodes":', '"nods":', "its agents.0.nodes is wrong"],
  ["certificate.json", "BEGIN PRIVATE", "BEGIN", "it is not a certificate and its key"],
])("a hub does not start on a bad %s, and leaves it as it is", async (name, from, to, message) => {
  const root = await fieldProject();
  const first = await studioOn(root);
  await standIn(await first.invite(["north"])).enrol();
  await first.close();
  await edit(root, `.ambience/hub/${name}`, from, to);
  const { post, state } = await studioOn(root);
  expect(await refusal(409, post("enrolments", { nodes: ["south"] }))).toContain(message);
  expect((await state()).problems).toEqual([expect.stringContaining(message)]);
  expect(await readFile(join(root, ".ambience/hub", name), "utf8")).toContain(to);
});

test("a hub does not start with another key than its agents trust", async () => {
  const root = await fieldProject();
  const first = await studioOn(root);
  await standIn(await first.invite(["north"])).enrol();
  await first.close();
  await rotateKey(root);
  const { problems } = await (await studioOn(root)).state();
  expect(problems).toEqual([
    expect.stringContaining("not the key that this cluster was deployed with"),
  ]);
});
