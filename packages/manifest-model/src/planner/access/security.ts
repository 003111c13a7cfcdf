import type { Security } from "../../plan/types.ts";
import { manifestKeys } from "../../project/manifest-keys.ts";
import type { Reader } from "../../yaml/reader.ts";
import type { Entry } from "../../yaml/tree.ts";

const defaults: Security = { encrypt: true, forwardSecrecy: false };

/** What a `security` entry leaves out is as in `outer`. */
export function readSecurity(reader: Reader, entry: Entry | undefined, outer = defaults): Security {
  const fields = reader.fields(entry, manifestKeys.security);
  return {
    encrypt: reader.boolean(fields.encrypt) ?? outer.encrypt,
    forwardSecrecy: reader.boolean(fields.forward_secrecy) ?? outer.forwardSecrecy,
  };
}
