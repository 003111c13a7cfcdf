import { describeUpdate } from "@ambience/rollout/boards";
import type { ReleaseDetail } from "@ambience/studio-api";
import { expect, test } from "vitest";
import { copyGreenhouse, edit } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { keysIn, keysOfGreenhouse } from "../secrets.ts";
import { standIn, studioOn } from "./support.ts";

test("a board is flashed by hand once, is recognised, and then gets sealed packages", async () => {
  const root = await copyGreenhouse();
  await edit(root, "deployment.yaml", "networks: [usb] }", "networks: [usb], updates: true }");
  const { invite, preview, rollOut, get, post, when } = await studioOn(root);
  const agent = await standIn(await invite(["hub", "tab"])).run();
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
  const { nodes = [], boards = [] } = agent.order ?? {};
  expect(nodes.map(({ node }) => node)).toEqual(["hub", "tab"]);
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
