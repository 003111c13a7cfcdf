import { clangFormat } from "../lint/clang-format.ts";
import { listFiles } from "../lint/files.ts";
import { run } from "../task.ts";

const paths = process.argv.slice(2);
await clangFormat(listFiles(paths), "-i");
await run(
  "biome",
  "check",
  "--write",
  "--linter-enabled=false",
  "--no-errors-on-unmatched",
  ...paths,
);
