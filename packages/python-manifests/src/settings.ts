// The extension: one variable, which the original ignores, for what its DSL cannot say.

/** Plain data, as both Python and YAML can write it. Maps keep their order, whatever the keys. */
export type Data = null | boolean | bigint | number | string | Data[] | DataMap;
export type DataMap = Map<string, Data>;

export const settingsName = "ambience_studio";
export const settingsFormat = 1n;

/** Stands for the library's lidl files in a `LidlModule`. */
export const libraryModule = "//library";

export function mapIn(parent: DataMap | undefined, key: string): DataMap | undefined {
  const child = parent?.get(key);
  return child instanceof Map ? child : undefined;
}

/** Leaves out what is absent or empty. */
export function dataMap(fields: Record<string, Data | undefined>): DataMap {
  const isEmpty = (value: Data) => value instanceof Map && value.size === 0;
  return new Map(
    Object.entries(fields).flatMap(([key, value]): [string, Data][] =>
      value === undefined || isEmpty(value) ? [] : [[key, value]],
    ),
  );
}
