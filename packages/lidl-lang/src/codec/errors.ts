export type ValuePath = (string | number)[];

/** A value does not fit its type. */
export class ValueError extends Error {
  override readonly name = "ValueError";
  /** Field names and indexes, from the outside in. */
  readonly path: ValuePath;

  constructor(path: ValuePath, problem: string) {
    const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    const place = steps.join("").replace(/^\./, "");
    super(place === "" ? problem : `\`${place}\`: ${problem}`);
    this.path = [...path];
  }
}

/** Bytes are not a valid message. */
export class WireError extends Error {
  override readonly name = "WireError";
}
