import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build, scratchFolder, simulate } from "../../../kernel/test/support/projects.ts";
import { greenhouse, PROBE, problemsOf, THERMOSTAT } from "./greenhouse.ts";

const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test("a compile error has its line, and its column as an editor counts it", async () => {
  const text = greenhouse().get(PROBE).replace("++taken_;", 'ae::log("é😀"); ++takn_;');
  const files = greenhouse({ [PROBE]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  expect((await build(files)).diagnostics).toMatchObject([
    {
      file: PROBE,
      start: { line: 7, column: 23 },
      end: { line: 7, column: 28 },
      message: "use of undeclared identifier 'takn_'; did you mean 'taken_'?",
    },
  ]);
});

test("errors of two services come in one build, and a library's error is at the user's line", async () => {
  const problems = await problemsOf({
    [PROBE]: ["++taken_;", "ae::log(*this);"],
    [THERMOSTAT]: ["sum += reading->celsius;", "sum += reading->celsius"],
  });
  expect(problems).toEqual(
    like(
      /^services\/probe\/probe.cpp:7:\d+: error: ae::log cannot print/,
      /thermostat.cpp:13:.*';'/,
    ),
  );
});

test.each([
  ["missing", "average(std", "mean(std", 26],
  ["of the wrong result", "ae::task<float> average", "ae::task<double> average", 7],
  ["of a parameter that loses values", "std::uint8_t samples", "std::int8_t samples", 7],
  ["private", " public:", " private:", 7],
])("a procedure that is %s gets one short error that names it", async (what, from, to, line) => {
  const problems = await problemsOf({ [THERMOSTAT]: [from, to] });
  expect(problems).toHaveLength(what === "private" ? 2 : 1);
  expect(problems[0]).toMatch(`${THERMOSTAT}:${line}:`);
  expect(problems[0]).toMatch("`float average(std::uint8_t samples)`");
  expect(problems[0].length).toBeLessThan(300);
});

test("a stream and a forgotten co_await each get one error that says what to do", async () => {
  const printing = `#include <iostream>\nvoid f() { std::cout << 1; }\n${greenhouse().get(PROBE)}`;
  expect(await problemsOf({ [PROBE]: printing })).toEqual(like(/probe.cpp:1:10: .*\n.*ae::log/));
  const [first] = await problemsOf({ [THERMOSTAT]: ["co_await deps", "deps"] });
  expect(first).toMatch(/thermostat.cpp:12:\d+: .*\n.*co_await/);
});

test("a co_await outside a task is explained in the API's words", async () => {
  const [first] = await problemsOf({ [THERMOSTAT]: ["ae::task<float>", "float"] });
  expect(first).toMatch(/thermostat.cpp:7:\d+: .*must return an ae::task\n.*ae::task<T>/);
});

test("a header outside the project is refused, as the cache could not see it change", async () => {
  const header = join(await scratchFolder(), "out side.h");
  writeFileSync(header, "");
  expect(await problemsOf({ [PROBE]: ["\n", `\n#include "${header}"\n`] })).toEqual(
    like(/probe.cpp:2:\d+: error: .*out side.h' is outside the project's services\n.*hint/),
  );
  const own = { [PROBE]: ["\n", '\n#include "my é#$.h"\n'], "services/probe/my é#$.h": "\n" };
  expect(await problemsOf(own)).toEqual([]);
});

test("a run that cannot start gets a warning", async () => {
  const hidden = "private: ae::task<> run() { co_return; }";
  expect(await problemsOf({ [PROBE]: ["private:", hidden] })).toEqual(
    like(/probe.cpp:15:1: warning: `run` will not start with the instance: [^\n]*$/),
  );
});

test("a failed assertion logs its line", async () => {
  const text = greenhouse().get(PROBE).replace("++taken_;", "assert(taken_ > 0);");
  const { call, logs } = await simulate(greenhouse({ [PROBE]: `#include <cassert>\n${text}` }));
  expect(await call("probe.sample")).toBe("error crashed");
  expect(logs()).toEqual([`${PROBE}:8: assertion failed: taken_ > 0`]);
});

test("a warning is reported from the cache too, and fails nothing", async () => {
  const files = greenhouse({ [PROBE]: ["++taken_;", "int spare = 0;"] });
  for (const result of [await build(files), await build(files)]) {
    expect(result).toMatchObject({
      ok: true,
      diagnostics: [
        { severity: "warning", start: { line: 7 }, message: "unused variable 'spare'" },
      ],
    });
  }
});

describe.each([
  { build: "a simulated", sim: true },
  { build: "a real", sim: false },
])("in $build build", ({ sim }) => {
  const inProbe = (from: string, to: string) => problemsOf({ [PROBE]: [from, to] }, sim);
  const inManifest = (from: string, to: string) =>
    problemsOf({ "deployment.yaml": [from, to] }, sim);

  test("a failed link points at the source", async () => {
    expect(await inProbe("AE_SERVICE(probe);", "")).toEqual(
      like(/probe.cpp:4:7: .*\n.*AE_SERVICE/),
    );
    expect(await inProbe("++taken_;", 'int tune(int); std::printf("%d", tune(1));')).toEqual(
      expect.arrayContaining(
        like(
          /probe.cpp:7:9: error: 'tune\(int\)' is declared but not/,
          /probe.cpp:7:25: .*\n.*ae::log/,
        ),
      ),
    );
  });

  test("too much data for the board names the node, the shortfall and the group", async () => {
    const ram = "static volatile char log[200000]; taken_ += log[taken_];";
    expect(await inProbe("++taken_;", ram)).toEqual(
      like(
        /^deployment.yaml:8:3: error: .*'shed' is too big.* of RAM, 9\d.* KiB more.* group 'drivers' takes 2\d\d/,
      ),
    );
    const flash = "static const char table[600000] = {[599999] = 1}; taken_ += table[taken_];";
    expect(await inProbe("++taken_;", flash)).toContainEqual(
      expect.stringMatching(
        /^deployment.yaml:8:3: error: .* of flash, .* of storage, and group 'drivers' takes/,
      ),
    );
  });

  test("a group's memory must hold its stack and data, and fit the board", async () => {
    expect(await inManifest("kernel: true", "memory: 4KiB")).toEqual(
      like(/^deployment.yaml:13:3: error: group 'drivers' needs .* and has 4 KiB/),
    );
    const excess = sim ? / 10 KiB more than/ : / 10\.1 KiB more than/;
    expect(await inManifest("kernel: true", "memory: 120KiB")).toEqual(like(excess));
  });
});

test("what only the simulator has is refused in a real build", async () => {
  const xbee = greenhouse({ "deployment.yaml": ["kind: serial", "kind: xbee, mtu: 101"] });
  expect((await build(xbee, { sim: false })).diagnostics).toMatchObject([
    { code: "link-not-built" },
  ]);
});
