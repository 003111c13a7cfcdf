// The tab's node serves a Node.js node, which counts the calls to it that go unanswered.

import type { Page, Worker } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import type { ServedProject } from "../support/project.ts";
import { patiently, type Studio } from "../support/studio.ts";
import { freeze, hide, show, throttlingBrowser } from "../support/visibility.ts";

const deployment = `format: 1
networks:
  web: { kind: websocket }
nodes:
  box: { platform: linux }
  hub: { platform: nodejs, networks: [web] }
  tab: { platform: browser, networks: [web] }
instances:
  remote: { service: counter, in: box }
  watcher: { service: watcher, in: hub, deps: { counter: local } }
  local: { service: counter, in: tab }
  spinner: { service: counter, in: tab }
`;

const files = {
  "deployment.yaml": deployment,
  "interfaces/tabs.lidl": `namespace tabs;
service counter { count() -> u32; ping() -> bool; spin() -> bool; }
service watcher { count() -> u32; outages() -> u32; }
`,
  "services/counter/service.yaml": "implements: tabs::counter\n",
  "services/counter/counter.cpp": `#include "service.hpp"
struct counter : ae::service {
  std::uint32_t counted = 0;
  std::uint32_t count() { return ++counted; }
  bool ping() { return true; }
  bool spin() { while (true) {} }
};
AE_SERVICE(counter);
`,
  "services/watcher/service.yaml": "implements: tabs::watcher\nneeds:\n  counter: tabs::counter\n",
  "services/watcher/watcher.cpp": `#include "service.hpp"
struct watcher : ae::service {
  std::uint32_t missed = 0;
  ae::task<> run() {
    while (true) {
      if (!co_await ae::within(500ms, deps.counter).ping()) ++missed;
      co_await ae::sleep_for(100ms);
    }
  }
  ae::task<std::uint32_t> count() { co_return co_await ae::within(60s, deps.counter).count(); }
  std::uint32_t outages() { return std::exchange(missed, 0); }
};
AE_SERVICE(watcher);
`,
};

test.use({ ...throttlingBrowser, template: "empty" });

/** `prepare` is given the worker that will hold the tab's node and its sockets. */
async function goLive(studio: Studio, project: ServedProject, prepare?: (w: Worker) => unknown) {
  for (const [path, text] of Object.entries(files)) await project.write(path, text);
  await studio.open();
  await studio.running();
  await prepare?.(clusterWorker(studio.page));
  await studio.button("Live").click();
  await studio.running("Live");
  await studio.expectCall("watcher.count", "1");
}

function clusterWorker(page: Page): Worker {
  const worker = page.workers().find((each) => /\/host-[^/]*$/.test(each.url()));
  if (!worker) throw new Error("The page has no worker for its cluster.");
  return worker;
}

test("a tab serves again after a reload and a freeze, and a spin restarts one group", {
  tag: "@slow",
}, async ({ studio, project, page }) => {
  await goLive(studio, project);
  await studio.expectCall("remote.count", "1");

  await test.step("a reload restarts the tab's node, and the others keep their state", async () => {
    await page.reload();
    await studio.running("Live");
    await expect(studio.button("Apply edits")).toBeHidden();
    await studio.expectCall("remote.count", "2");
    await studio.expectCall("watcher.count", "1");
  });

  await test.step("a frozen tab answers nobody, and wakes with its state", async () => {
    await studio.call("watcher.outages");
    // Longer than a silent socket is given.
    await freeze(page, 5000);
    await show(page);
    await studio.expectCall("watcher.count", "2");
    await studio.expectCall("watcher.outages", /^[1-9]\d*$/);
  });

  await test.step("an endless loop in the tab", async () => {
    await studio.expectCall("spinner.count", "1");
    await studio.expectCall("spinner.spin", "error: crashed");
    await expect(studio.logs).toContainText("group spinner crashed", patiently);
    await studio.expectCall("spinner.count", "1");
    await studio.expectCall("watcher.count", "3");
  });

  await test.step("a cluster that was left on purpose is not rejoined", async () => {
    await studio.button("Simulate").click();
    await page.reload();
    await studio.running("Simulating");
  });
});

/** Runs in the worker. Sockets in `dead` say and hear nothing, not even that they have closed. */
function watchSockets() {
  const all: WebSocket[] = [];
  const dead = new Set<WebSocket>();
  const answered = new Set<WebSocket>();
  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string | URL) {
      super(url);
      all.push(this);
      for (const type of ["message", "close", "error"]) {
        this.addEventListener(type, (event) => dead.has(this) && event.stopImmediatePropagation());
      }
      this.addEventListener("message", () => answered.add(this));
    }
    override send(data: string) {
      if (!dead.has(this)) super.send(data);
    }
    override close(code?: number) {
      if (!dead.has(this)) super.close(code);
    }
  };
  Object.assign(globalThis, {
    silenceSockets: () => {
      for (const socket of all) dead.add(socket);
    },
    workingSockets: () =>
      [...answered].filter((socket) => socket.readyState === socket.OPEN && !dead.has(socket))
        .length,
  });
}

/** Runs in the worker. Chromium slows only a hidden page's own timers. This slows these as well. */
function throttleTimers() {
  const punctual = globalThis.setTimeout;
  const onTheSecond = (delay: number) => delay + 1000 - ((performance.now() + delay) % 1000);
  Object.assign(globalThis, {
    setTimeout: (action: () => void, delay = 0) => punctual(action, onTheSecond(delay)),
  });
}

test("a hidden tab serves, and replaces sockets that died silently", { tag: "@slow" }, async ({
  studio,
  project,
  page,
}) => {
  await goLive(studio, project, (worker) => worker.evaluate(watchSockets));
  const worker = clusterWorker(page);
  await worker.evaluate(throttleTimers);
  await hide(page);
  const callAgain = async (result: string) => {
    // One to the hub, and one to the server.
    await expect.poll(() => worker.evaluate("workingSockets()"), { timeout: 60_000 }).toBe(2);
    // A real click would wait for the page to be drawn.
    await studio.button("Call").dispatchEvent("click");
    await expect(studio.calls.first().getByLabel("Result")).toHaveText(result);
  };
  await callAgain("2");

  expect(await worker.evaluate("silenceSockets(), workingSockets()")).toBe(0);
  await callAgain("3");
  await show(page);
  await studio.expectCall("watcher.outages", /^[1-9]\d*$/);
});
