import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { abbreviate, didYouMean, nearest, typeName } from "../names.ts";
import { alternativesOf } from "../parts.ts";
import type { Problems } from "../problems.ts";
import type { FieldSyntax, RecordSyntax, ServiceSyntax, TypeSyntax } from "../syntax/tree.ts";
import type { Field, Interface, RecordType, Type } from "../types.ts";
import { isBuiltin, reportArguments, resolveBuiltin } from "./builtins.ts";
import { resolveEnum } from "./enums.ts";
import { Expansions } from "./expansions.ts";
import { fingerprintOf, withinLimits } from "./measure.ts";
import { checkDistinct, type Declaration, docOf, type Scopes } from "./scopes.ts";
import { addProcedure, claimName, messageUnion } from "./services.ts";

/** Where a type is written. */
interface Context {
  namespace: string[];
  parameters?: ReadonlyMap<string, Type>;
}

export const implicitMembers: Record<string, string[]> = {
  union: ["alternatives"],
  service: ["call_union", "return_union", "call_union::alternatives", "return_union::alternatives"],
};

/** Turns syntax into types. A result of `undefined` means that the reason has been reported. */
export class Resolver {
  readonly #scopes: Scopes;
  readonly #problems: Problems;
  readonly #expansions: Expansions;
  readonly #types = new Map<string, Type | undefined>();
  readonly #services = new Map<string, Interface | undefined>();

  constructor(scopes: Scopes, problems: Problems) {
    this.#scopes = scopes;
    this.#problems = problems;
    this.#expansions = new Expansions(problems);
  }

  /** Reports what is wrong with a declaration. If it is a sound service, gives its interface. */
  check(declaration: Declaration): Interface | undefined {
    const { syntax } = declaration;
    const { at } = syntax.name;
    return this.#expansions.outermost(at, () => {
      if (syntax.kind === "service") return this.#service(declaration, syntax, at);
      // A generic is checked even if unused, with the smallest type for each parameter.
      const count = "parameters" in syntax ? syntax.parameters.length : 0;
      this.#instance(declaration, Array<Type>(count).fill({ kind: "scalar", name: "u8" }), at);
      return undefined;
    });
  }

  /** The type that a declaration stands for. A service or a generic stands for none. */
  declared(declaration: Declaration): Type | undefined {
    const { syntax } = declaration;
    if ("parameters" in syntax && syntax.parameters.length > 0) return undefined;
    const { at } = syntax.name;
    return this.#expansions.outermost(at, () => this.#instance(declaration, [], at));
  }

  resolve(syntax: TypeSyntax, namespace: string[]): Type | undefined {
    return this.#expansions.outermost(syntax.at, () => this.#type(syntax, { namespace }));
  }

  #type(syntax: TypeSyntax, context: Context): Type | undefined {
    this.#expansions.spend(1);
    const given = syntax.arguments.map((argument) =>
      "path" in argument ? this.#type(argument, context) : Number(argument.text),
    );
    if (!given.every((argument) => argument !== undefined)) return this.#checkName(syntax, context);
    const type = this.#apply(syntax, given, context);
    return type && withinLimits(type, syntax.at, this.#problems);
  }

  /** Of a generic whose arguments have mistakes, which must not hide one in its name. */
  #checkName(syntax: TypeSyntax, { namespace, parameters }: Context): undefined {
    const written = syntax.path.join("::");
    if (isBuiltin(written) || parameters?.has(written)) return;
    if (!this.#scopes.find(syntax.path, namespace)) {
      this.#scopes.reportUnknown(syntax, namespace, []);
    }
  }

  #result(syntax: TypeSyntax | undefined, namespace: string[]): Type | undefined {
    if (syntax === undefined) return { kind: "void" };
    const isVoid = syntax.path.join("::") === "void" && syntax.arguments.length === 0;
    // The name is not reserved, so a schema may have a type of its own by it.
    if (isVoid && !this.#scopes.find(syntax.path, namespace)) return { kind: "void" };
    return this.#type(syntax, { namespace });
  }

  #apply(syntax: TypeSyntax, given: (Type | number)[], context: Context): Type | undefined {
    const written = syntax.path.join("::");
    const parameter = context.parameters?.get(written);
    if (parameter !== undefined) {
      return given.length === 0 ? parameter : reportArguments(syntax, written, this.#problems);
    }
    const match = this.#scopes.find(syntax.path, context.namespace);
    if (match === undefined) {
      if (isBuiltin(written)) return resolveBuiltin(syntax, given, this.#problems);
      return this.#scopes.reportUnknown(
        syntax,
        context.namespace,
        context.parameters?.keys() ?? [],
      );
    }
    const { found, members } = match;
    if (found.syntax.kind === "broken") return undefined;
    const expected =
      "parameters" in found.syntax && members.length === 0 ? found.syntax.parameters : [];
    if (given.length !== expected.length || !given.every((type) => typeof type === "object")) {
      const form = `${written}<${expected.map(({ text }) => text).join(", ")}>`;
      return reportArguments(syntax, expected.length > 0 ? form : written, this.#problems);
    }
    if (members.length > 0) return this.#implicit(found, members, syntax.at);
    if (found.syntax.kind !== "service") return this.#instance(found, given, syntax.at);
    const hint = "a service reaches another through `needs` in its service.yaml";
    const message = `\`${found.name}\` is a service, which cannot be sent as a value`;
    return this.#problems.add(syntax.at, "service-as-type", message, hint);
  }

  #implicit(declaration: Declaration, members: string[], at: Location): Type | undefined {
    const { name, syntax } = declaration;
    const member = members.join("::");
    const known = implicitMembers[syntax.kind] ?? [];
    if (!known.includes(member)) {
      const hint = didYouMean(nearest(member, known)) ?? "declarations do not nest";
      return this.#problems.add(
        at,
        "unknown-type",
        `\`${name}\` has no type \`${abbreviate(member)}\``,
        hint,
      );
    }
    const key = `${name}::${member}`;
    const type = this.#types.get(key) ?? this.#makeImplicit(declaration, members, at);
    this.#types.set(key, type);
    return type;
  }

  #makeImplicit(declaration: Declaration, [first = "", second]: string[], at: Location) {
    const { name, syntax } = declaration;
    if (syntax.kind === "union") {
      const variants = syntax.fields.map((field) => field.name);
      const isSound = variants.length <= limits.variants && checkDistinct(variants, this.#problems);
      return isSound && !syntax.isDamaged
        ? alternativesOf(
            name,
            variants.map(({ text }) => text),
          )
        : undefined;
    }
    const service = syntax.kind === "service" ? this.#service(declaration, syntax, at) : undefined;
    this.#expansions.spend(service?.procedures.length ?? 0);
    const union = service && withinLimits(messageUnion(service, first), at, this.#problems);
    if (union === undefined || second === undefined) return union;
    return alternativesOf(
      union.name,
      union.fields.map((field) => field.name),
      name,
    );
  }

  #instance(declaration: Declaration, given: Type[], at: Location): Type | undefined {
    const { syntax } = declaration;
    const name = declaration.name + (given.length > 0 ? `<${given.map(typeName).join(", ")}>` : "");
    return this.#expansions.once(this.#types, name, declaration, at, () => {
      let type: Type | undefined;
      if (syntax.kind === "enum") type = resolveEnum(name, syntax, this.#problems);
      else if ("fields" in syntax) type = this.#record(name, syntax, declaration.namespace, given);
      if (syntax.isDamaged) return undefined;
      return type && withinLimits(type, given.length > 0 ? at : syntax.name.at, this.#problems);
    });
  }

  #record(name: string, syntax: RecordSyntax, namespace: string[], given: Type[]) {
    const { kind, base } = syntax;
    const parameters = new Map(
      given.map((type, index) => [syntax.parameters[index]?.text ?? "", type]),
    );
    const fields = this.#fields(syntax.fields, { namespace, parameters });
    if (base !== undefined) {
      // The original accepts this and ignores it too, so the layouts still agree.
      const hint = `make \`${abbreviate(base.path.join("::"))}\` one of its members`;
      this.#problems.warn(base.at, "ignored-base", `a ${kind} inherits nothing from a base`, hint);
    }
    if (!checkDistinct(syntax.parameters, this.#problems) || fields === undefined) return undefined;
    return {
      kind,
      name,
      fields,
      ...docOf(syntax),
      ...(given.length > 0 && { arguments: given }),
    } satisfies RecordType;
  }

  #fields(syntax: FieldSyntax[], context: Context): Field[] | undefined {
    const fields = syntax.flatMap((field) => {
      const type = this.#type(field.type, context);
      return type === undefined ? [] : [{ name: field.name.text, type, ...docOf(field) }];
    });
    const areDistinct = checkDistinct(
      syntax.map((field) => field.name),
      this.#problems,
    );
    return areDistinct && fields.length === syntax.length ? fields : undefined;
  }

  #service(declaration: Declaration, syntax: ServiceSyntax, at: Location): Interface | undefined {
    const { name, namespace } = declaration;
    return this.#expansions.once(this.#services, name, declaration, at, () => {
      const base = syntax.base && this.#base(syntax.base, namespace);
      this.#expansions.spend(base?.procedures.length ?? 0);
      const bases = base ? [base.name, ...base.bases] : [];
      const service = { name, bases, procedures: [...(base?.procedures ?? [])], ...docOf(syntax) };
      if (service.procedures.length + syntax.procedures.length > limits.procedures) {
        const message = `a service has at most ${limits.procedures} procedures`;
        return this.#problems.add(syntax.name.at, "too-many-procedures", message, "split it");
      }
      const names = new Set(service.procedures.map((procedure) => procedure.name));
      const added = syntax.procedures.filter((signature) => {
        const { text, at } = signature.name;
        const isNew = claimName(names, signature.name, this.#problems);
        const parameters = this.#fields(signature.parameters, { namespace });
        const result = this.#result(signature.result, namespace);
        if (!isNew || parameters === undefined || result === undefined) return false;
        const fingerprint = fingerprintOf(`${name}.${text}`, parameters, result);
        const procedure = { name: text, parameters, result, fingerprint, ...docOf(signature) };
        return addProcedure(service, procedure, at, this.#problems);
      });
      const isBaseSound = syntax.base === undefined || base !== undefined;
      const isWhole = !syntax.isDamaged && added.length === syntax.procedures.length;
      return isBaseSound && isWhole ? service : undefined;
    });
  }

  #base(syntax: TypeSyntax, namespace: string[]): Interface | undefined {
    const written = syntax.path.join("::");
    const match = this.#scopes.find(syntax.path, namespace);
    if (match === undefined && !isBuiltin(written)) {
      return this.#scopes.reportUnknown(syntax, namespace, []);
    }
    if (match?.found.syntax.kind === "broken") return undefined;
    if (match?.found.syntax.kind !== "service" || match.members.length > 0) {
      const hint = "a service can inherit only from another service";
      return this.#problems.add(syntax.at, "bad-base", `\`${written}\` is not a service`, hint);
    }
    if (syntax.arguments.length > 0) return reportArguments(syntax, written, this.#problems);
    const base = this.#service(match.found, match.found.syntax, syntax.at);
    if (base === undefined || base.bases.length < limits.nesting) return base;
    const message = `services inherit at most ${limits.nesting} deep`;
    return this.#problems.add(syntax.at, "too-deep", message, "use fewer levels");
  }
}
