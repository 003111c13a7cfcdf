import { expect, type Page } from "@playwright/test";
import { seriousOf, violationsOn } from "./axe.ts";

/**
 * Checks what the page shows now in both themes, or only what is within `selector`.
 * `SCREENSHOTS=FOLDER` also keeps a picture of each theme.
 */
export async function audit(page: Page, view: string, selector?: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${view}-${colorScheme}.png` });
    // The themes differ only in colour.
    const rule = colorScheme === "dark" ? "color-contrast" : undefined;
    const serious = seriousOf(await violationsOn(page, { selector, rule }));
    expect.soft(serious, `${view}, ${colorScheme}`).toEqual([]);
  }
  const overflow = await page.evaluate(() => {
    const bars = document.querySelectorAll("html, .top-bar, .status-bar");
    return [...bars].filter((bar) => bar.scrollWidth > bar.clientWidth).map((bar) => bar.className);
  });
  expect.soft(overflow, `${view} is too wide`).toEqual([]);
}
