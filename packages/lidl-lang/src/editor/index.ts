export { RenameRefused } from "./refusal.ts";
