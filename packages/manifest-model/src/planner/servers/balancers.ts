import { backendsOf, balancedInterface, balancing } from "../../library/catalogue.ts";
import { findNamed, isValidName, nameRule } from "../../names.ts";
import type { WrittenManifest } from "../../project/manifest.ts";
import type { Services } from "../../project/services.ts";
import type { Manifest } from "../../project/types.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";

/**
 * Gives each load balancer a service of its own, `load_balancer.INSTANCE`, with the interface and
 * slots of its wires. From there on it is checked and built as any other.
 */
export function withBalancers(
  reader: Reader,
  written: WrittenManifest,
  manifest: Manifest,
  known: Services,
): { written: WrittenManifest; services: Services } {
  const services = new Map(known);
  const find = (name: string) => known.get(name)?.definition;
  const instances = written.instances.map((instance) => {
    const generic = known.get(instance.service.text);
    if (!generic?.definition.forwards) return instance;
    const drawn = findNamed(manifest.instances, instance.name.text);
    if (!drawn) return instance;

    const subject = `load balancer ${quote(drawn.name)}`;
    const slots = instance.deps.map(({ slot }) => slot.text);
    for (const { slot } of instance.deps.filter((each) => !isValidName(each.slot.text))) {
      reader.error(
        slot,
        "bad-name",
        `${quote(slot.text)} is not a valid name for a slot`,
        nameRule,
      );
    }
    if (slots.length === 0) {
      const hint = "add 'deps: { a: INSTANCE, b: INSTANCE }', with slots of any names";
      reader.error(instance.name, "no-backend", `${subject} has no backend`, hint);
    } else if (backendsOf(manifest, find, drawn).includes(drawn)) {
      const hint = "its calls would go round in a circle: remove one of the wires";
      reader.error(instance.name, "own-backend", `${subject} is its own backend`, hint);
    }
    const name = `${generic.definition.name}.${drawn.name}`;
    const served = balancedInterface(manifest, find, drawn);
    const definition = { ...balancing(generic.definition, served, slots), name };
    services.set(name, { ...generic, definition });
    return { ...instance, service: { ...instance.service, text: name } };
  });
  return { written: { ...written, instances }, services };
}
