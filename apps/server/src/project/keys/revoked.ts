// `.ambience/keys/revoked.json`: the project's revoked tokens, oldest first.

import { watch } from "node:fs";
import { join } from "node:path";
import { explain, isGenuine, Keyring, revocationOf, type Token } from "@ambience/caplets";
import { maxRevoked, type RevokedToken } from "@ambience/manifest-model";
import { Refusal } from "../../refusal.ts";
import { readTextFile, replaceFile } from "../disk.ts";
import { withSaveLock } from "../save-lock.ts";
import { stateFolder } from "../state.ts";
import { makeKeysFolder, ownerOnly, projectKey } from "./key.ts";

const format = 1;
export const revokedFileName = "revoked.json";
const path = `.ambience/keys/${revokedFileName}`;

const nowInSeconds = () => Math.floor(Date.now() / 1000);
const isCurrent = ({ expires = Infinity }: RevokedToken) => expires > nowInSeconds();

/** Without those that have expired. A list that cannot be read is never taken for an empty one. */
export async function listRevoked(root: string): Promise<RevokedToken[]> {
  const file = await readTextFile(await stateFolder(root, "keys"), revokedFileName);
  if (file === undefined) return [];
  if ("problem" in file) throw damaged(file.problem.message);
  return parseList(file.stored.text).filter(isCurrent);
}

/** Revokes the token and all that derive from it. Its entry is kept only until it expires. */
export async function revokeToken(root: string, token: Token): Promise<RevokedToken> {
  // Another project's would take up a board's slot, and leave its holder's rights as they are.
  if (!isGenuine(new Keyring(await projectKey(root)), token)) {
    throw new Refusal(
      400,
      "This token does not come from this project's key, so no node takes it.",
    );
  }
  const { expires } = explain(token).effective;
  return addRevoked(root, { id: revocationOf(token), instance: token.instance, expires });
}

/** Returns the list's entry, which is the earlier one if the id is there already. */
export async function addRevoked(
  root: string,
  { id, instance, expires }: Omit<RevokedToken, "revokedAt">,
): Promise<RevokedToken> {
  const entry = {
    id,
    instance,
    ...(expires !== undefined && { expires }),
    revokedAt: nowInSeconds(),
  };
  if (!isEntry(entry)) throw new Refusal(400, "This is not a revocation.");
  if (!isCurrent(entry)) return entry;
  const folder = await makeKeysFolder(root);
  return withSaveLock(folder, async () => {
    const list = await listRevoked(root);
    const earlier = list.find((each) => each.id === id);
    if (earlier) return earlier;
    if (list.length >= maxRevoked) {
      throw new Refusal(
        409,
        `A project lists at most ${maxRevoked} revoked tokens. \`ambience keys rotate\` ends every token, and empties the list.`,
      );
    }
    const text = `${JSON.stringify({ format, revoked: [...list, entry] }, undefined, 2)}\n`;
    await replaceFile(join(folder, revokedFileName), Buffer.from(text), ownerOnly);
    return entry;
  });
}

/** Gives the list before it resolves, and again whenever any process changes it. */
export async function followRevoked(
  root: string,
  signal: AbortSignal,
  onList: (revoked: RevokedToken[]) => void,
  onProblem: (error: Error) => void,
): Promise<void> {
  // One read at a time, so that an older list cannot come after a newer.
  let reading = Promise.resolve();
  const read = () => {
    reading = reading.then(() => listRevoked(root).then(onList, onProblem));
  };
  const watcher = watch(await makeKeysFolder(root), { signal }, (_event, name) => {
    if (name === revokedFileName) read();
  });
  watcher.on("error", onProblem);
  read();
  await reading;
}

function parseList(text: string): RevokedToken[] {
  let list: { format?: unknown; revoked?: unknown } | null;
  try {
    list = JSON.parse(text);
  } catch {
    throw damaged("it is not JSON");
  }
  if (Number(list?.format) > format) {
    throw new Refusal(409, `${path} is from a newer Ambience. Update this one.`);
  }
  if (list?.format !== format || !Array.isArray(list.revoked)) throw damaged("it is not a list");
  if (list.revoked.length > maxRevoked) throw damaged(`it has more than ${maxRevoked} entries`);
  const wrong = list.revoked.findIndex((entry) => !isEntry(entry));
  if (wrong >= 0) throw damaged(`entry ${wrong + 1} is not a revocation`);
  return list.revoked;
}

function isEntry(entry: Partial<RevokedToken> | null): boolean {
  const { id, instance, expires = 0, revokedAt } = entry ?? {};
  return (
    typeof id === "string" &&
    /^[0-9a-f]{16}$/.test(id) &&
    typeof instance === "string" &&
    /^[\w.-]{1,255}$/.test(instance) &&
    [expires, revokedAt].every(Number.isSafeInteger)
  );
}

function damaged(how: string): Refusal {
  return new Refusal(
    409,
    `${path} is damaged: ${how}. Restore it, or end every token with \`ambience keys rotate\`.`,
  );
}
