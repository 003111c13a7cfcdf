import { hostRunsPackages, installerAdvice } from "./conda.ts";
import { engineAdvice, findContainerEngine } from "./container.ts";
import { SetupError } from "./setup.ts";
import { hostCanCompile } from "./toolchain.ts";

export const compilerAdvice = hostRunsPackages
  ? `Do one of these:\n  - ${installerAdvice}\n  - ${engineAdvice}`
  : `Only Linux on x86-64 runs it without a container. ${engineAdvice}`;

/** How this machine gets to the compiler: directly if it can, else in a container. */
export async function defaultRoute(): Promise<"direct" | "container"> {
  if (hostCanCompile()) return "direct";
  if (await findContainerEngine()) return "container";
  throw new SetupError(`There is no way to install the compiler. ${compilerAdvice}`);
}
