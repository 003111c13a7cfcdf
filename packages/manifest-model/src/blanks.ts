// The blanks in an import's paths and headers: `{parameter}` and `${VARIABLE}`.

/** A manifest may come from anyone, so it can read only variables that were set for it. */
export const secretPrefix = "AMBIENCE_SECRET_";

export interface Blank {
  kind: "parameter" | "secret";
  name: string;
}

const blank = /(\$?)\{([^{}]*)\}/g;

const blankOf = (dollar = "", name = ""): Blank => ({
  kind: dollar ? "secret" : "parameter",
  name,
});

export function blanksIn(template: string): Blank[] {
  return [...template.matchAll(blank)].map(([, dollar, name]) => blankOf(dollar, name));
}

export function fillBlanks(template: string, fill: (blank: Blank) => string): string {
  return template.replace(blank, (_, dollar, name) => fill(blankOf(dollar, name)));
}

export const hasBody = (method: string) => method !== "GET" && method !== "DELETE";
