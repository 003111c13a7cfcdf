import { parseToken, type Token } from "@ambience/caplets";

/** Well past the longest token, which `parseToken` then refuses. */
const MAX_CHARACTERS = 4096;

/** `-` stands for standard input, which keeps a token out of the list of processes. */
export async function readToken(given: string): Promise<Token> {
  if (given !== "-") return parseToken(given);
  let text = "";
  for await (const part of process.stdin.setEncoding("utf8")) {
    text += part;
    if (text.length > MAX_CHARACTERS) break;
  }
  return parseToken(text);
}
