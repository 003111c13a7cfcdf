import { defineConfig } from "vitest/config";

// Tests that compile C++ wait on a real compiler, often with a cold cache.
const timeouts = { testTimeout: 180_000, hookTimeout: 180_000 };
const exclude = ["**/node_modules/**"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["**/test/**/*.test.ts"],
          exclude: [...exclude, "**/*.slow.test.ts"],
          ...timeouts,
        },
      },
      // Containers and emulators: `.ci/run` runs these after `npm test`.
      { test: { name: "slow", include: ["**/test/**/*.slow.test.ts"], exclude, ...timeouts } },
    ],
  },
});
