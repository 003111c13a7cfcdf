// Test files share a process and its modules, since loading those takes longer than most files run.
// So whatever a file has faked is put back after it.

import { afterAll, expect, vi } from "vitest";
import { needsOwnModules } from "./own-modules.ts";

const hasOwnModules = needsOwnModules(expect.getState().testPath as string);
if (hasOwnModules) vi.resetModules();

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  if (hasOwnModules) vi.resetModules();
});
