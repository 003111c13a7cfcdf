import { recordOf } from "@ambience/basics";
import type { Binding } from "../plan/types.ts";
import type { Report } from "../yaml/report.ts";
import { type Entry, findEntry, isNull } from "../yaml/tree.ts";
import { untypedValue } from "../yaml/values.ts";
import type { Written, WrittenDependency, WrittenManifest } from "./manifest.ts";
import { type Interfaces, interfaceNamed } from "./services.ts";
import type { Manifest } from "./types.ts";

/** The manifest as plain data, for drawing. */
export function plainManifest(
  report: Report,
  manifest: WrittenManifest,
  interfaces: Interfaces,
): Manifest {
  const common = ({ name, span }: Written) => ({ name: name.text, location: report.locate(span) });
  return {
    networks: manifest.networks.map(({ kind, settings, ...rest }) => ({
      ...common(rest),
      kind,
      settings: recordOf(Object.values(settings).flatMap(spelling)),
    })),
    nodes: manifest.nodes.map(({ platform, links, devices, facts, security, sleep, ...rest }) => ({
      ...common(rest),
      platform: platform.text,
      networks: links.map(({ network, pins, ...link }) => ({
        name: network.text,
        ...link,
        ...(pins && { tx: pins.tx.text, rx: pins.rx.text }),
      })),
      devices: devices.map((device) => ({ name: device.key.text, settings: scalarsOf(device) })),
      ...(facts.length > 0 && {
        facts: facts.map((fact) => ({ name: fact.key.text, settings: scalarsOf(fact) })),
      }),
      ...(security && { security: scalarsOf(security) }),
      ...(sleep && { sleep: scalarsOf(sleep) }),
      ...(rest.updates && { updates: rest.updates.via ? { via: rest.updates.via.text } : {} }),
    })),
    groups: manifest.groups.map(({ node, kernel, settings, ...rest }) => ({
      ...common(rest),
      node: node.text,
      kernel,
      ...Object.fromEntries(Object.values(settings).flatMap(spelling)),
    })),
    instances: manifest.instances.map(({ service, in: place, deps, config, ...rest }) => ({
      ...common(rest),
      service: service.text,
      in: place.text,
      deps: recordOf(deps.map(({ slot, server }) => [slot.text, server.text])),
      ...limitsOf(deps),
      config: recordOf(
        (config?.value.kind === "map" ? config.value.entries : []).map(({ key, value }) => [
          key.text,
          untypedValue(value),
        ]),
      ),
    })),
    imports: manifest.imports.map(({ fields, ...rest }) => {
      const settings = recordOf(Object.values(fields).flatMap(spelling));
      const { implements: named = "", via = "", url = "" } = settings;
      const written = recordOf(
        Object.values(fields).map(({ key, value }) => [key.text, untypedValue(value)]),
      );
      return { ...common(rest), via, url, implements: interfaceNamed(interfaces, named), written };
    }),
    exports: manifest.exports.map((entry) => ({
      instance: entry.key.text,
      settings: scalarsOf(entry),
      ...tlsOf(entry),
      location: report.locate({ start: entry.key.start, end: entry.value.end }),
    })),
    ...(manifest.security && { security: scalarsOf(manifest.security) }),
  };
}

function limitsOf(deps: WrittenDependency[]) {
  const narrowed = deps.filter(({ allow, where }) => allow || where.length > 0);
  const limits = narrowed.map(
    ({ slot, allow, where }): [string, NonNullable<Binding["limits"]>] => {
      const constraints = where.map(({ procedure, expression }) => ({
        ...(procedure && { procedure: procedure.text }),
        expression: expression.text,
      }));
      const procedures = allow && { allow: allow.map(({ text }) => text) };
      return [slot.text, { ...procedures, ...(where.length > 0 && { where: constraints }) }];
    },
  );
  return limits.length > 0 && { limits: recordOf(limits) };
}

function tlsOf({ value }: Entry) {
  const tls = findEntry(value, "tls");
  return tls && { tls: scalarsOf(tls) };
}

function scalarsOf({ value }: Entry): Record<string, string> {
  return recordOf(value.kind === "map" ? value.entries.flatMap(spelling) : []);
}

function spelling({ key, value }: Entry): [string, string][] {
  return value.kind === "scalar" && !isNull(value) ? [[key.text, value.text]] : [];
}
