import { lint } from "../lint/lint.ts";

await lint(process.argv.slice(2));
