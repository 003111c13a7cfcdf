/** What the checker refuses. docs/limits.md states the same numbers. */
export const limits = {
  /** Characters in one file. */
  fileLength: 1024 * 1024,
  /** Files that one entry may reach through imports. */
  importedFiles: 1000,
  /** Errors reported for one file. */
  errorsPerFile: 1000,
  /** Characters in a name, counting the arguments of a generic. */
  nameLength: 1000,
  /** Characters that are kept of a doc comment, which is repeated wherever its type is used. */
  docLength: 4000,
  /** Levels of types within types, of namespaces, and of inheritance. */
  nesting: 32,
  /** Types, fields and enum members in one type, once every name in it is expanded. */
  typeParts: 10_000,
  /** The same, summed over all services. */
  schemaParts: 1_000_000,
  /** Bytes in one value, leaving out the contents of strings and vectors. */
  typeBytes: 1024 * 1024,
  /** In all files together. */
  declarations: 10_000,
  /** Uses of types and procedures, counted again for each generic instance and derived service. */
  expansionSteps: 200_000,
  /** In one service, counting inherited ones. */
  procedures: 1000,
  /** The tag is an `i8`. */
  variants: 128,
} as const;
