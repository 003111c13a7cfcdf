import { expect, test } from "vitest";
import { withinPlanningTime } from "../src/project/planning-time.ts";

const endless = () => {
  for (;;);
};

test("endless planning is cut short, and then only its own tenant must wait", () => {
  expect(() => withinPlanningTime("hog", endless, 200)).toThrow("takes over 0.2 s to check");
  expect(() => withinPlanningTime("hog", () => 1, 200)).toThrow(/Try again in \d+ s/);
  expect(withinPlanningTime("other", () => 1)).toBe(1);
});
