import {
  debianPackages,
  findIsoTools,
  findQemu,
  isoAdvice,
  requireQemu,
  SetupError,
} from "@ambience/toolchain";
import { aptInstall, mayUseApt } from "./apt.ts";

/** QEMU and the ISO's tools. No test is skipped for want of them, so this says what to install. */
export async function ensureVmTools(): Promise<void> {
  const missing = [
    ...(findQemu() ? [] : debianPackages.qemu),
    ...(findIsoTools() ? [] : debianPackages.iso),
  ];
  if (missing.length > 0 && mayUseApt()) await aptInstall(...missing);
  requireQemu();
  if (!findIsoTools()) throw new SetupError(`The slow tests boot an ISO. ${isoAdvice}`);
}
