import type { Interface } from "@ambience/lidl-lang";
import type { Symbols } from "@ambience/lidl-lang/editor";
import {
  devicesOf,
  type Manifest,
  nodeOf,
  type Project,
  registriesOf,
  type ServiceDefinition,
  serverFrom,
  serviceOf,
} from "@ambience/manifest-model";
import type { YamlNode } from "@ambience/manifest-model/yaml";
import { isLibrarysInterface, librarySymbols } from "../library.ts";
import type { Finder, Served } from "./finder.ts";

/** Which interface each name of one manifest has. The manifest need not plan. */
export class Deployment {
  readonly #symbols: Symbols;
  readonly #manifest: Manifest;
  readonly #services = new Map<string, ServiceDefinition | undefined>();
  readonly #interfaces: Map<string, Interface | undefined>;

  constructor(symbols: Symbols, { services }: Project, manifest: Manifest) {
    this.#symbols = symbols;
    this.#manifest = manifest;
    const others = [...devicesOf(manifest), ...registriesOf(manifest), ...manifest.imports];
    this.#interfaces = new Map(others.map((each) => [each.name, each.implements]));
    for (const instance of manifest.instances) {
      const service = serviceOf(manifest, services, instance);
      this.#services.set(instance.name, service);
      this.#interfaces.set(instance.name, service?.implements);
    }
  }

  /** Of an instance, an import or a device. `local.led` is that of `node`. */
  server(name: string, node = ""): Served | undefined {
    return this.#served(this.#interfaces.get(serverFrom(node, name)));
  }

  /** What the slot needs, which may be less than its server has. */
  slot(client: string, slot: string): Served | undefined {
    const { needs = [] } = this.#services.get(client) ?? {};
    return this.#served(needs.find((each) => each.slot === slot)?.interface);
  }

  wiredTo(client: string, slot: string): Served | undefined {
    const instance = this.#manifest.instances.find(({ name }) => name === client);
    return instance && this.server(instance.deps[slot] ?? "", nodeOf(this.#manifest, instance));
  }

  findInConfig(finder: Finder, instance: string, config: YamlNode | undefined): void {
    const service = this.#services.get(instance);
    if (!service) return;
    const isLibrarys = service.folder.startsWith("library/");
    finder.fields(config, service.config, isLibrarys ? librarySymbols() : this.#symbols);
  }

  #served(service: Interface | undefined): Served | undefined {
    if (!service) return undefined;
    return { service, symbols: isLibrarysInterface(service) ? librarySymbols() : this.#symbols };
  }
}
