import { isValidName, nameRule } from "../names.ts";
import { quote } from "../yaml/report.ts";

/** An edit that cannot be made. The message is a sentence for the user. */
export class EditError extends Error {
  override name = "EditError";
}

export function requireValidName(name: string): void {
  if (!isValidName(name)) throw new EditError(`${quote(name)} is not a valid name: ${nameRule}.`);
}
