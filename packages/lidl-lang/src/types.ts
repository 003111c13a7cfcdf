// Checked lidl, with every name resolved. All of it is plain data that survives JSON.

export type IntegerName = "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64";
export type ScalarName = "bool" | IntegerName | "f32" | "f64";

interface Documented {
  /** What its doc comment says. */
  doc?: string;
}

export interface Field extends Documented {
  name: string;
  type: Type;
}

export interface EnumMember extends Documented {
  name: string;
  /** In decimal, since a JSON number cannot hold every 64-bit value. */
  value: string;
}

export interface EnumType extends Documented {
  kind: "enum";
  /** Qualified, such as `orchard::water::Valve`. */
  name: string;
  base: IntegerName;
  members: EnumMember[];
  /** For an implicit type, such as `U::alternatives`: the declaration that it comes from. */
  impliedBy?: string;
}

export interface RecordType extends Documented {
  kind: "struct" | "union";
  /** Qualified, with the arguments of a generic: `orchard::Maybe<u8>`. */
  name: string;
  fields: Field[];
  /** Only for an instance of a generic. */
  arguments?: Type[];
  /** For an implicit type, such as `S::call_union`: the declaration that it comes from. */
  impliedBy?: string;
}

/** `string_view` is a `string` here and `span<T>` a `vector<T>`: the wire does not tell them apart. */
export type Type =
  | { kind: "scalar"; name: ScalarName }
  | { kind: "string" }
  | { kind: "vector"; element: Type }
  | { kind: "array"; element: Type; length: number }
  | { kind: "ptr"; target: Type }
  | { kind: "optional"; value: Type }
  | { kind: "void" }
  | EnumType
  | RecordType;

export interface Procedure extends Documented {
  name: string;
  parameters: Field[];
  /** `void` if it has none. Nothing else has that type. */
  result: Type;
  /**
   * Selects the procedure on the wire: a 32-bit hash of its declaring service, its name and the
   * whole shape of its parameters and result. Unique within an interface.
   */
  fingerprint: number;
}

export interface Interface extends Documented {
  /** Qualified, such as `greenhouse::sensor`. */
  name: string;
  /** The qualified names of all that it inherits from, nearest first. */
  bases: string[];
  /** Inherited procedures come first. */
  procedures: Procedure[];
}

/**
 * A JSON-shaped value: an enum is its member's name, a union is `{ variant: value }`, a decoded
 * 64-bit integer is a bigint, and an empty optional or the lack of a result is null.
 */
export type Value = null | boolean | number | bigint | string | Value[] | { [name: string]: Value };
