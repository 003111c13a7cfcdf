// Tokens and enrolment codes. Other users can see a command's arguments, so `-` is standard input.

import type { Readable } from "node:stream";

/** Well past the longest of either, which its parser then refuses. */
const maxCharacters = 4096;

export async function readSecret(given: string): Promise<string> {
  return given === "-" ? readSecretFrom(process.stdin) : given;
}

/** At a terminal, Enter ends it. */
export async function readSecretFrom(source: Readable & { isTTY?: boolean }): Promise<string> {
  let text = "";
  for await (const part of source.setEncoding("utf8")) {
    text += part;
    if (text.length > maxCharacters || source.isTTY) break;
  }
  return text;
}
