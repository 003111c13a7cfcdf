// `npx tsx bench/vm.ts [--json] [--processor-time] [KEY...]`: the VM's part of `npm run bench`.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { printJson, printTable } from "./report.ts";
import { detailedRows, measureVm, ratioRow } from "./vm/measure.ts";

const { values, positionals } = parseArgs({
  options: { json: { type: "boolean" }, "processor-time": { type: "boolean" } },
  allowPositionals: true,
});
const scratch = await mkdtemp(join(tmpdir(), "ambience-bench-"));
const options = { byProcessor: values["processor-time"], only: positionals };
const comparisons = await measureVm(scratch, options).finally(() =>
  rm(scratch, { recursive: true }),
);
if (values.json) printJson(comparisons.map(ratioRow));
else printTable(comparisons.flatMap(detailedRows));
