export { type UpdateOptions, type UpdateResult, updateBoard } from "./courier.ts";
export { describeUpdate, type UpdateDescription, UpdateFormatError } from "./package-format.ts";
export { type SealRequest, sealUpdate } from "./seal.ts";
export { type BoardCall, type BoardStatus, boardStatus, type SlotStatus } from "./status.ts";
