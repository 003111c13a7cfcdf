import { expect, test } from "vitest";
import { planBetween } from "../../../packages/live-cluster/test/support/plans.ts";
import { readCall } from "../src/control/read-call.ts";

const { plan } = planBetween(`
networks:
  lan: { kind: udp }
nodes:
  near: { platform: nodejs, networks: [lan] }
  far: { platform: nodejs, networks: [lan] }`);

const read = (target: string, ...words: string[]) => readCall(plan, { target, words }).with;

test("a value is text for a string, and JSON for anything else", () => {
  expect(read("thermostat.advice", "room=12")).toEqual({ room: "12" });
  expect(read("thermostat.advice", "room=a=b")).toEqual({ room: "a=b" });
  expect(read("thermostat.average", "samples=12")).toEqual({ samples: 12 });
  expect(read("thermostat.average", '{"samples":18446744073709551615}')).toEqual({
    samples: 2n ** 64n - 1n,
  });
});

test.each([
  [["termostat.advice"], 'Did you mean "thermostat"?'],
  [["thermostat.advise"], 'Did you mean "advice"?'],
  [["thermostat.advice", "place=x"], "Choose from: room."],
  [["thermostat.advice", "kitchen"], "NAME=VALUE"],
  [["thermostat.advice", "{room}"], "not valid JSON"],
  [["thermostat.advice", "room=a", '{"room":"b"}'], "given twice"],
])("%j is refused", ([target = "", ...words], message) => {
  expect(() => read(target, ...words)).toThrow(message);
});

test("--within takes a time", () => {
  const within = (text: string) =>
    readCall(plan, { target: "probe.sample", words: [], within: text });
  expect(within("250ms").withinMicros).toBe(250_000);
  expect(() => within("soon")).toThrow("--within takes a time");
});
