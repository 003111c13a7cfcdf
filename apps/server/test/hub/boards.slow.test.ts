import { describeUpdate } from "@ambience/rollout/boards";
import type { ReleaseDetail } from "@ambience/studio-api";
import { expect, test, vi } from "vitest";
import { copyGreenhouse, edit } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { keysIn, keysOfGreenhouse } from "../support/secrets.ts";
import { standIn, studioOn } from "./support.ts";

/** The stand-in opens no port. */
const pluggedIn = "networks: { usb: { address: /dev/ttyACM9 } }, updates: true }";

test("a board is flashed by hand once, is recognised, and then gets sealed packages", async () => {
  const root = await copyGreenhouse();
  await edit(root, "deployment.yaml", "networks: [usb] }", pluggedIn);
  const { invite, preview, rollOut, get, post, when } = await studioOn(root);
  const agent = await standIn(await invite(["hub", "shed", "tab"])).run();
  expect((await rollOut()).nodes[1]).toMatchObject({ node: "shed", health: "by-hand" });
  expect(await (await get("/api/field/releases/1/images/shed.hex")).text()).toMatch(
    /^:[\dA-F]+\r?\n/i,
  );

  await edit(root, "deployment.yaml", "in: tab #", "in: drivers #");
  expect((await preview()).blockers).toMatchObject([{ kind: "board-unheard", nodes: ["shed"] }]);
  const { images }: ReleaseDetail = await (await get("/api/field/releases/1")).json();
  // Far ahead of the clock, as if a hub with a wrong one had updated it.
  agent.board = { identity: images[1]?.identity ?? "", sequence: 4_200_000_000 };
  await agent.report();
  await when(({ nodes }) => nodes[1]?.release === 1 && nodes[1].health === "healthy");

  async function sealedAfter(sequence: number) {
    return expect
      .poll(
        async () => {
          const { update } = agent.order?.boards[0] ?? {};
          return update && describeUpdate(await agent.fetch(update)).sequence;
        },
        { timeout: 60_000 },
      )
      .toBe(sequence + 1);
  }
  await post("rollouts", { preview: (await preview()).id, settleMicros: 0 });
  await sealedAfter(agent.board.sequence);
  const { boards = [] } = agent.order ?? {};
  const given = await Promise.all(
    boards.flatMap(({ update }) => (update ? agent.fetch(update) : [])),
  );
  expect(keysIn(await keysOfGreenhouse(root), given)).toEqual([]);

  await post("rollouts/cancel");
  const back = await when(({ rollout }) => rollout?.progress.journal.state === "rolled-back");
  expect(back.rollout?.progress.journal.stranded).toEqual([]);
  await sealedAfter(agent.board.sequence + 1);
  expect(agent.order?.boards).toMatchObject([{ release: 1, identity: agent.board.identity }]);
});

test("a package outlasts the sleep of the image before it, and leaves numbers for later ones", async () => {
  const root = await copyGreenhouse();
  const sleep = ", sleep: { every: 10min, awake: 1s }";
  await edit(root, "deployment.yaml", "networks: [usb] }", pluggedIn.replace(/ }$/, `${sleep} }`));
  const { invite, preview, rollOut, get, post, when } = await studioOn(root);
  const agent = await standIn(await invite(["hub", "shed", "tab"])).run();
  await rollOut();
  const { images }: ReleaseDetail = await (await get("/api/field/releases/1")).json();
  agent.board = { identity: images[1]?.identity ?? "", sequence: 2 ** 32 - 2 };
  await agent.report();
  await when(({ nodes }) => nodes[1]?.health === "healthy");

  await edit(root, "deployment.yaml", sleep, "");
  await post("rollouts", { preview: (await preview()).id, settleMicros: 0 });
  const update = await vi.waitUntil(() => agent.order?.boards[0]?.update, { timeout: 60_000 });
  const { sequence, trialMicros } = describeUpdate(await agent.fetch(update));
  // Its holder keeps calls back until the waking that it still expects.
  expect(trialMicros).toBeGreaterThan(2 * 600e6);
  expect(2 ** 32 - sequence).toBeGreaterThan(1e6);
});

test("an emulator gives a board its first updater, and only then is it asked through the mesh", async () => {
  const root = await copyGreenhouse();
  await edit(root, "deployment.yaml", "networks: [usb] }", "networks: [usb], updates: true }");
  const { invite, preview, post, when, rollOut } = await studioOn(root);
  const agent = standIn(await invite(["hub", "shed", "tab"]), { emulatesBoards: true });
  await agent.run();
  await post("rollouts", { preview: (await preview()).id, settleMicros: 60_000_000 });
  await when(({ nodes }) => nodes.find(({ node }) => node === "shed")?.health === "healthy");
  expect(agent.order?.boards).toEqual([]);
  await post("rollouts/cancel");
  expect(await when(({ nodes }) => nodes.length === 0)).not.toHaveProperty("current");

  await when(({ rollout }) => rollout?.progress.journal.state === "rolled-back");
  await rollOut();
  await expect
    .poll(() => agent.order?.boards, { timeout: 60_000 })
    .toMatchObject([{ node: "shed" }]);
});
