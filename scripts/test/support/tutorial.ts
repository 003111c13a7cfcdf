// Reads a tutorial's page as the steps that its reader takes.

export type Step =
  | { kind: "write"; path: string; text: string }
  | { kind: "edit"; path: string; from: string; to: string }
  | { kind: "command"; command: string; output: RegExp }
  | { kind: "interrupt" };

const blockOrInterrupt = /^```(\w*)\n(.*?)^```$|^Stop the \w+ with Ctrl-C/gms;

export function stepsOf(page: string): Step[] {
  return [...page.matchAll(blockOrInterrupt)].flatMap(([, language, text]): Step[] => {
    if (text === undefined) return [{ kind: "interrupt" }];
    if (language === "console") return commandsOf(text);
    const path = /^(?:#|\/\/) (\S+)\n/.exec(text)?.[1];
    if (!path) throw new Error(`This block is neither commands nor a file:\n${text}`);
    if (language !== "diff") return [{ kind: "write", path, text }];
    return [{ kind: "edit", path, from: linesAfter("-", text), to: linesAfter("+", text) }];
  });
}

function linesAfter(mark: string, diff: string): string {
  const lines = diff.split("\n").filter((line) => line.startsWith(mark));
  return lines.map((line) => `${line.slice(1)}\n`).join("");
}

function commandsOf(session: string): Step[] {
  const [, ...exchanges] = session.split(/^\$ /m);
  return exchanges.map((exchange) => {
    const [command = "", ...shown] = exchange.trimEnd().split("\n");
    return { kind: "command", command, output: outputPattern(shown) };
  });
}

/** All of the output. `…` is any text within a line or, alone, any lines. Columns may shift. */
function outputPattern(shown: string[]): RegExp {
  const lines = shown.map((line) => {
    if (line === "…") return "(?:.*\\n)*";
    const literal = line.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    return `${literal.replace(/ +/g, " +").replaceAll("…", ".+")} *\\n`;
  });
  return new RegExp(`^\\n*${lines.join("")}$`);
}
