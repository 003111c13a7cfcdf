import { loadProject } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { blankForm, limitsOf, mistakesIn } from "../src/access/token-form.ts";
import { describeMistake } from "../src/access/wording.ts";
import { filesOf } from "./support/farm.ts";

test("a token's form has every mistake at its own field, and blanks limit nothing", () => {
  const target = { plan: loadProject(filesOf()).plan, instance: "shed.led" };
  const names = ["set", "toggle"];
  expect(limitsOf({ ...blankForm, where: [" "] }, names)).toEqual({ where: [] });
  expect(limitsOf({ ...blankForm, withheld: names }, names).allow).toEqual([]);

  const where = ["set: on", "", "set: on && dim", "toggle: true"];
  const form = { ...blankForm, withheld: ["toggle"], where, expires: "soon", address: "here" };
  expect(mistakesIn(form, names, target)).toMatchObject({
    where: [
      undefined,
      undefined,
      { excerpt: { text: "on && dim", start: 6, end: 9 } },
      { message: expect.stringContaining("not allowed") },
    ],
    expires: { part: "expires" },
    address: { part: "address" },
    holder: undefined,
  });
  const [, , unknown] = mistakesIn(form, names, target).where;
  expect(describeMistake(unknown)).toMatch(/^“dim” is neither an argument of “set” nor/);
});
