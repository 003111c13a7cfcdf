export { updateBoard } from "./courier.ts";
export { describeUpdate } from "./package-format.ts";
export { sealUpdate } from "./seal.ts";
export { type BoardCall, type BoardStatus, boardStatus } from "./status.ts";
