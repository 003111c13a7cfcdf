// The browser's clock is a day ahead of the server's.

import { emptyPlan } from "@ambience/manifest-model";
import type { ClassView, LiveEvent } from "@ambience/studio-api";
import { LiveOwner } from "@ambience/wasm-node";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { beforeEach, expect, test, vi } from "vitest";
import { ProgressTable } from "../src/lab/teaching/ProgressTable.tsx";
import { LiveCluster } from "../src/run/worker/live/live-cluster.ts";
import { LiveConnection } from "../src/run/worker/live/live-connection.ts";

vi.mock("@ambience/wasm-node", async (real) => ({ ...(await real<object>()), LiveOwner: vi.fn() }));
vi.mock("../src/run/worker/live/live-connection.ts");

const now = Date.UTC(2030, 0, 1);
beforeEach(() => void vi.setSystemTime(now + 86_400_000));

test("a student is stuck by the server's clock", () => {
  const one = { step: 0, hintsSeen: 0, savedAt: now - 12 * 60_000, attempts: 0 };
  const view: ClassView = {
    now,
    card: { id: "c", name: "C", code: "", isOpen: true, lessons: ["one"], students: 1 },
    lessons: [],
    students: [
      { id: "s", name: "S", joinedAt: 0, isOnline: true, progress: { one }, projects: [] },
    ],
  };
  expect(renderToStaticMarkup(createElement(ProgressTable, { view }))).toContain(
    "no edit for 12 min",
  );
});

test("live nodes are told the server's date, by which their tokens were minted", () => {
  new LiveCluster(undefined, undefined, vi.fn().mockReturnValue({}), () => {});
  const receive: (event: LiveEvent) => void = vi.mocked(LiveConnection).mock.lastCall[1];
  receive({ type: "clock", now });
  receive({ type: "built", plan: emptyPlan, images: [], diagnostics: [] });
  vi.setSystemTime(Date.now() + 5000);
  expect(vi.mocked(LiveOwner).mock.lastCall[0].unixSeconds()).toBe(now / 1000 + 5);
});
