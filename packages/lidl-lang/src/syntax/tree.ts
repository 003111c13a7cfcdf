// lidl as written, before any name is looked up. Plain data.

import type { Location } from "../diagnostic.ts";

/** An identifier, a number or the contents of a string. */
export interface Word {
  text: string;
  at: Location;
}

/** A declaration, a field, a parameter, an enum's member or a procedure. */
export interface Named {
  name: Word;
  /** From its first token to its last, without a separator or a doc comment. */
  at: Location;
  doc?: string;
}

export interface TypeSyntax {
  path: string[];
  /** The same, with their places. */
  segments: Word[];
  arguments: (TypeSyntax | Word)[];
  at: Location;
}

export interface FieldSyntax extends Named {
  type: TypeSyntax;
}

export interface MemberSyntax extends Named {
  value?: Word;
}

export interface ProcedureSyntax extends Named {
  parameters: FieldSyntax[];
  result?: TypeSyntax;
}

interface Heading extends Named {
  base?: TypeSyntax;
  /** Its body has a syntax error, so members may be missing. */
  isDamaged?: boolean;
}

export interface RecordSyntax extends Heading {
  kind: "struct" | "union";
  parameters: Word[];
  fields: FieldSyntax[];
}

export interface EnumSyntax extends Heading {
  kind: "enum";
  members: MemberSyntax[];
}

export interface ServiceSyntax extends Heading {
  kind: "service";
  procedures: ProcedureSyntax[];
}

/** Its heading has a syntax error. Its name is kept, so that its uses raise no errors of their own. */
interface BrokenSyntax extends Heading {
  kind: "broken";
}

export type DeclarationSyntax = RecordSyntax | EnumSyntax | ServiceSyntax | BrokenSyntax;

export type Item =
  | DeclarationSyntax
  | { kind: "namespace"; segments: Word[]; at: Location }
  | { kind: "import"; path: Word };

export interface FileSyntax {
  namespace: string[];
  /** The same as written, which is nothing if the file names none. */
  namespaceWords: Word[];
  imports: Word[];
  declarations: DeclarationSyntax[];
}
