export { distinct, firstOfEach, groupBy, recordOf } from "./collections.ts";
export { errorCode, messageOf } from "./errors.ts";
export { clamp, sum } from "./numbers.ts";
export { counted } from "./text.ts";
export { Turns } from "./turns.ts";
export { delay, unlessAborted } from "./waiting.ts";
