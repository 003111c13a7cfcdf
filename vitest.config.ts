import { defineConfig } from "vitest/config";
import { LongestFirst } from "./scripts/vitest/order.ts";

const shared = {
  // Tests that compile C++ wait on a real compiler, often with a cold cache.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  isolate: false,
  setupFiles: ["scripts/vitest/around-each-file.ts"],
};
const exclude = ["**/node_modules/**"];

export default defineConfig({
  test: {
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          name: "unit",
          include: ["**/test/**/*.test.ts"],
          exclude: [...exclude, "**/*.slow.test.ts"],
          ...shared,
        },
      },
      // Containers and emulators: `.ci/run` runs these after `npm test`.
      { test: { name: "slow", include: ["**/test/**/*.slow.test.ts"], exclude, ...shared } },
    ],
  },
});
