import { expect, test } from "vitest";
import { build, simulate } from "../support/projects.ts";
import { seconds } from "../support/trial.ts";

/** The body of a round, and the least that it must cost in nanoseconds. */
const loops: [name: string, round: string, nanos: number][] = [
  ["the log", "ae::log(1);", 100],
  ["the clock", "ae::now();", 100],
  ["the heap", "block = malloc(size); free(block);", 50],
  ["a fill", "memset(block, 1, size);", 100_000],
  ["a copy", "memmove(block, (char*)block + 1, size - 1);", 100_000],
  ["a search", "real = memchr(block, 7, size / 4) != nullptr;", 100_000],
  ["libm", "real = fmod(1e300, 7.1 + real * 0);", 5000],
  ["formatting", 'snprintf((char*)block, size, "%f", 1e300 + real);', 5000],
];

const endless = [
  ["an empty loop", "while (true) {}"],
  ["a jump", "again: real = 1; goto again;"],
  ["recursion", "real = fibonacci(size);"],
  ["wiping the static data", "while (true) memset((void*)&size, 0, 4096);"],
];

const project = (cases: string[]) =>
  new Map([
    [
      "deployment.yaml",
      `format: 1
nodes: { here: { platform: nodejs } }
groups: { toilers: { node: here, watchdog: 50ms } }
instances: { toiler: { service: toiler, in: toilers } }`,
    ],
    [
      "interfaces/toil.lidl",
      "service toil { repeat(which: u32, rounds: u32) -> u32; pace(stretches: u32) -> u32; }",
    ],
    ["services/toiler/service.yaml", "implements: toil"],
    [
      "services/toiler/toiler.cpp",
      `#include <cstdio>
#include "service.hpp"
volatile size_t size = 1000000;
volatile double real;
void* volatile block = calloc(size, 1);
double fibonacci(int n, int depth = 0) {
  return depth == 90 ? n : fibonacci(n - 1, depth + 1) + fibonacci(n - 2, depth + 1);
}
struct toiler : ae::service {
  uint32_t repeat(uint32_t which, uint32_t rounds) {
    const auto began = ae::now();
    while (rounds-- > 0) switch (which) {
      ${cases.map((code, index) => `case ${index}: { ${code} break; }`).join("\n")}
    }
    return (ae::now() - began).count();
  }
  static ae::task<> ended() { co_return; }
  ae::task<uint32_t> pace(uint32_t stretches) {
    for (uint32_t done = 0; done < stretches; ++done) {
      for (const auto end = ae::now() + 30ms; ae::now() < end;) {}
      co_await ended();
    }
    co_return stretches;
  }
};
AE_SERVICE(toiler);`,
    ],
  ]);

const rows = [...loops, ...endless];
const lateTrap = `for (const auto end = ae::now() + 30ms; ae::now() < end;) {}
  *(volatile int*)0xfffffff0 = 1;`;
const files = project([...rows.map(([, code]) => code), lateTrap]);
const indexOf = (name: string) => rows.findIndex(([each]) => each === name);

test.each(loops)("%s takes virtual time, the same in every run", async (name, _, nanos) => {
  const values = { which: indexOf(name), rounds: 20 };
  const micros = await (await simulate(files, 1)).call("toiler.repeat", values);
  expect(micros).toBeGreaterThanOrEqual((values.rounds * nanos) / 1000);
  expect(await (await simulate(files, 2)).call("toiler.repeat", values)).toBe(micros);
});

test.each(rows)("%s without end is caught when the watchdog says", async (name) => {
  const { call, events } = await simulate(files);
  const values = { which: indexOf(name), rounds: 2 ** 32 - 1 };
  expect(await call("toiler.repeat", values, seconds(1))).toBe("error crashed");
  const crash = events.find(({ type }) => type === "crashed");
  expect(crash).toMatchObject({ reason: expect.stringContaining("did not yield") });
  expect(Math.round(crash.micros / 10_000)).toBe(5);
});

test("the time that a group took before it trapped has passed", async () => {
  const { call, events } = await simulate(files);
  expect(await call("toiler.repeat", { which: rows.length, rounds: 1 })).toBe("error crashed");
  const crash = events.find(({ type }) => type === "crashed");
  expect(Math.round(crash.micros / 1000)).toBe(30);
});

test.each([1, 3])("%i procedures that each wait often enough are left alone", async (count) => {
  const { call } = await simulate(files);
  const calls = Array.from({ length: count }, () => call("toiler.pace", { stretches: 3 }));
  expect(await Promise.all(calls)).toEqual(Array(count).fill(3));
});

test("an instruction that fuel cannot count is refused", async () => {
  const reference = 'asm volatile("ref.null_extern\\n drop");';
  expect((await build(project([reference]))).diagnostics).toMatchObject([
    { code: "unknown-instruction", file: "deployment.yaml", start: { line: 3 } },
  ]);
});
