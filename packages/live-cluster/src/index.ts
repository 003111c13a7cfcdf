export { type BoardOptions, EmulatedBoard } from "./board/emulated-board.ts";
