import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./scripts/vitest/order.ts";
import { filesWithOwnProcess } from "./scripts/vitest/own-process.ts";

// Tests that compile C++ wait on a real compiler, often with a cold cache.
const timeouts = { testTimeout: 180_000, hookTimeout: 180_000 };
const alone = filesWithOwnProcess(fileURLToPath(new URL(".", import.meta.url)));

function projects(name: string, pattern: string, exclude: string[], ownProcess: string[]) {
  const shared = { include: [pattern], exclude: ["**/node_modules/**", ...exclude, ...ownProcess] };
  return [
    { test: { name: `${name}:shared`, ...shared, isolate: false, ...timeouts } },
    { test: { name: `${name}:alone`, include: ownProcess, ...timeouts } },
  ];
}

const slowAlone = alone.filter((file) => file.endsWith(".slow.test.ts"));
const unitAlone = alone.filter((file) => !slowAlone.includes(file));

export default defineConfig({
  test: {
    // One more than the cores, since a test spends part of its time waiting.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    projects: [
      ...projects("unit", "**/test/**/*.test.ts", ["**/*.slow.test.ts"], unitAlone),
      // Containers and emulators: `.ci/run` runs these after `npm test`.
      ...projects("slow", "**/test/**/*.slow.test.ts", [], slowAlone),
    ],
  },
});
