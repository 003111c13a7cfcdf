import { Keyring } from "@ambience/caplets";
import { projectKey } from "../../src/project/index.ts";

/** The greenhouse's real keys, by name. */
export async function keysOfGreenhouse(
  root: string,
  nodes = ["hub", "shed", "tab"],
): Promise<Map<string, Uint8Array>> {
  const project = await projectKey(root);
  const keyring = new Keyring(project);
  return new Map([
    ["project", project],
    ...nodes.flatMap((node) => [
      [`node ${node}`, keyring.nodeRoot(node)] as const,
      [`owner of ${node}`, keyring.ownerKey(node)] as const,
    ]),
    ...["probe", "thermostat"].map(
      (name) => [`instance ${name}`, keyring.instanceRoot(name)] as const,
    ),
  ]);
}

/** The names of those that occur in any of the bytes: bare, in hexadecimal or in base64. */
export function keysIn(keys: Map<string, Uint8Array>, contents: Uint8Array[]): string[] {
  const all = Buffer.concat(contents);
  const occurs = (key: Buffer) =>
    [key, key.toString("hex"), key.toString("base64")].some((form) => all.includes(form));
  return [...keys].filter(([, key]) => occurs(Buffer.from(key))).map(([name]) => name);
}
