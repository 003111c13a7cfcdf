export { addressBytes } from "./address.ts";
export {
  checkConstraint,
  parseConstraint,
  rangeExpression,
} from "./capvm/constraints.ts";
export type { Expression } from "./capvm/tree.ts";
export { nextTag, TAG_BYTES } from "./chain.ts";
export { type Call, credentialsFor } from "./credentials.ts";
export { describeInterface, factType } from "./description.ts";
export { explain } from "./explain.ts";
export { encodeFrame } from "./frame.ts";
export { Keyring, PROJECT_KEY_BYTES } from "./keyring.ts";
export type { Constraint, Limits } from "./limits.ts";
export { isGenuine, mint, mintIdentity, narrow } from "./minting.ts";
export { type Refusal, refusals } from "./refusals.ts";
export { REVOCATION_BYTES, revocationIds, revocationOf } from "./revocation.ts";
export { type Chain, formatToken, parseToken, type Token } from "./token.ts";
export { TokenError } from "./token-error.ts";
