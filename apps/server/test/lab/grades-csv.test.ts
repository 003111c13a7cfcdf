import fc from "fast-check";
import { expect, test } from "vitest";
import { gradesCsv } from "../../src/lab/grades-csv.ts";

test("no name or title begins a formula, however a spreadsheet splits the file", () => {
  const text = fc.string({ unit: fc.constantFrom(..."=+-@＝;,\t\r\n \"'a\u200b"), maxLength: 8 });
  const property = fc.property(text, text, (name, title) => {
    const students = [{ name, id: "1", progress: {} }];
    const csv = gradesCsv({ lessons: [{ id: "constructor", title }], students });
    for (const cell of csv.split(/[;,\t\r\n]/)) expect(cell).not.toMatch(/^[\s"\u200b]*[=+\-@＝]/);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

test("a name with a hyphen, a quote and a comma stays one cell", () => {
  const students = [{ name: 'Anne-Marie O"Neil, Jr', id: "1", progress: {} }];
  expect(gradesCsv({ lessons: [], students })).toContain('"Anne-Marie O""Neil, Jr","1",0');
});
