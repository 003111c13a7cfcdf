import type { Page } from "@playwright/test";
import axe from "axe-core";

/** The rules that the page breaks, within `selector`. `rule` checks that one alone. */
export async function violationsOn(
  page: Page,
  { selector, rule }: { selector?: string; rule?: string } = {},
): Promise<axe.Result[]> {
  // Once for each page: loading axe, and warming it up, costs more than a check.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const options: axe.RunOptions = { resultTypes: ["violations"], ...(rule && { runOnly: [rule] }) };
  return page.evaluate(
    async ({ selector, options }) => {
      const { axe: loaded } = window as unknown as { axe: typeof axe };
      return (await loaded.run(selector ?? document, options)).violations;
    },
    { selector, options },
  );
}

/** A line for each element that has a serious fault. */
export function seriousOf(violations: axe.Result[]): string[] {
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`),
    );
}
