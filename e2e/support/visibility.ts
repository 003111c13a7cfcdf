// Hides and freezes a page for real, which Playwright otherwise prevents.

import {
  type CDPSession,
  expect,
  type Fixtures,
  type Page,
  type PlaywrightWorkerOptions,
} from "@playwright/test";

/** The arguments with which Playwright keeps hidden pages at full speed. */
const unthrottlingArguments = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

/** For `test.use`: a browser that slows hidden pages down, as a user's does. */
export const throttlingBrowser: Fixtures<object, object, object, PlaywrightWorkerOptions> = {
  launchOptions: ({ launchOptions }, use) =>
    use({ ...launchOptions, ignoreDefaultArgs: unthrottlingArguments }),
};

/** Playwright holds each page in front, and only its own session can let go. It has no API. */
function ownSessionOf(page: Page): CDPSession {
  return Reflect.get(page, "_connection").toImpl(page).delegate._mainFrameSession._client;
}

/** Stops the page and its workers for that long, and leaves it hidden. */
export async function freeze(page: Page, millis: number): Promise<void> {
  const session = ownSessionOf(page);
  await session.send("Emulation.setFocusEmulationEnabled", { enabled: false });
  await session.send("Page.setWebLifecycleState", { state: "frozen" });
  await new Promise((wake) => setTimeout(wake, millis));
  await session.send("Page.setWebLifecycleState", { state: "active" });
  await expect.poll(() => page.evaluate("document.visibilityState")).toBe("hidden");
}

export function hide(page: Page): Promise<void> {
  return freeze(page, 0);
}

export async function show(page: Page): Promise<void> {
  await ownSessionOf(page).send("Emulation.setFocusEmulationEnabled", { enabled: true });
}
