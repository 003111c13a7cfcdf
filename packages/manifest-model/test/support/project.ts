import { formatDiagnostic } from "@ambience/lidl-lang";
import { expect } from "vitest";
import { loadProject, type Plan, type Project } from "../../src/index.ts";

const lidl = `namespace farm;
enum valve { shut, open }
struct reading { celsius: f32; number: u32; }
union order { stop: bool; litres: u16; }
service sensor { sample() -> reading; }
service fine_sensor : sensor { calibrate(offset: i64) -> u64; }
service climate {
  average(samples: u8) -> f32;
  advice(room: string_view) -> string_view;
  water(order: order, beds: span<u8>, pins: array<bool, 2>) -> valve;
}
`;

export const greenhouse = `format: 1

networks:
  usb: { kind: serial }
  web: { kind: websocket, latency: 2ms }

nodes:
  shed: { platform: microbit-v2, networks: [usb] }
  hub: { platform: nodejs, networks: [usb, web] }
  tab: { platform: browser, networks: [web] }

groups:
  drivers: { node: shed, kernel: true }

instances:
  probe:
    service: probe
    in: drivers
  thermostat:
    service: thermostat
    in: tab # also works in hub
    deps: { sensor: probe }
    config: { target: 22 }
`;

export const thermostatService = `implements: farm::climate
needs:
  sensor: farm::sensor
config:
  target: { type: f32, default: 20 }
`;

/** `others` are added to a project that has a probe, a finer one, a relay and a thermostat. */
export function filesOf(deployment = greenhouse, others: Record<string, string> = {}) {
  const services = {
    probe: "implements: farm::sensor\n",
    fine: "implements: farm::fine_sensor\n",
    relay: "implements: farm::sensor\nneeds: { next: farm::sensor }\n",
    thermostat: thermostatService,
  };
  return new Map([
    ["deployment.yaml", deployment],
    ["interfaces/farm.lidl", lidl],
    ...Object.entries(services).flatMap(([name, text]): [string, string][] => [
      [`services/${name}/service.yaml`, text],
      [`services/${name}/${name}.cpp`, ""],
    ]),
    ...Object.entries(others),
  ]);
}

export function load(deployment?: string, others?: Record<string, string>): Project {
  return loadProject(filesOf(deployment, others));
}

export function problemsOf({ diagnostics }: Pick<Project, "diagnostics">): string[] {
  return diagnostics.map(formatDiagnostic);
}

/** The plan of a project that must have no problem. */
export function planOf(deployment?: string, others?: Record<string, string>): Plan {
  const project = load(deployment, others);
  expect(problemsOf(project)).toEqual([]);
  if (!project.plan) throw new Error("a project without problems has no plan");
  return project.plan;
}

export function replaced(text: string, from: string, to: string): string {
  if (!text.includes(from)) throw new Error(`the text lacks ${from}`);
  return text.replace(from, () => to);
}

export const variant = (from: string, to: string) => replaced(greenhouse, from, to);

/** Takes the `‸` out of a text, and says where it stood. */
export function marked(text: string) {
  const lines = text.slice(0, text.indexOf("‸")).split("\n");
  const start = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  return { text: replaced(text, "‸", ""), start };
}

/** There is one problem: an error at `start` of `file`, whose message or hint says `words`. */
export function expectError(
  result: Pick<Project, "diagnostics">,
  { words, ...where }: { file: string; start: object; code: string; words: string },
): void {
  expect(result.diagnostics, problemsOf(result).join("\n")).toMatchObject([
    { ...where, severity: "error" },
  ]);
  expect(problemsOf(result)[0]).toContain(words);
}

export function withoutLocations(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (key, part) => (key === "location" ? undefined : part)));
}
