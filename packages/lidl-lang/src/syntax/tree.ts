// lidl as written, before any name is looked up. Plain data.

import type { Location } from "../diagnostic.ts";

/** An identifier, a number or the contents of a string. */
export interface Word {
  text: string;
  at: Location;
}

export interface TypeSyntax {
  path: string[];
  arguments: (TypeSyntax | Word)[];
  at: Location;
}

export interface FieldSyntax {
  name: Word;
  type: TypeSyntax;
}

export interface ProcedureSyntax {
  name: Word;
  parameters: FieldSyntax[];
  result: TypeSyntax;
}

interface Heading {
  name: Word;
  base?: TypeSyntax;
}

export interface RecordSyntax extends Heading {
  kind: "struct" | "union";
  parameters: Word[];
  fields: FieldSyntax[];
}

export interface EnumSyntax extends Heading {
  kind: "enum";
  members: { name: Word; value?: Word }[];
}

export interface ServiceSyntax extends Heading {
  kind: "service";
  procedures: ProcedureSyntax[];
}

/** Has a syntax error. Its name is kept, so that its uses raise no errors of their own. */
interface BrokenSyntax extends Heading {
  kind: "broken";
}

export type DeclarationSyntax = RecordSyntax | EnumSyntax | ServiceSyntax | BrokenSyntax;

export type Item =
  | DeclarationSyntax
  | { kind: "namespace"; path: string[]; at: Location }
  | { kind: "import"; path: Word };

export interface FileSyntax {
  namespace: string[];
  imports: Word[];
  declarations: DeclarationSyntax[];
}
