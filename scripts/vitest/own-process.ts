// Loading the modules takes longer than most test files run, so files share a process where they can.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

function testFilesIn(root: string, folder: string): string[] {
  return readdirSync(posix.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return path.endsWith(".test.ts") ? [path] : [];
    return /^(\.|node_modules$)/.test(entry.name) ? [] : testFilesIn(root, path);
  });
}

/** Whether the file, or test code that it imports, fakes the clock, the environment or a function. */
function fakesSomething(root: string, testFile: string): boolean {
  const files = new Set([testFile]);
  for (const file of files) {
    const text = readFileSync(posix.join(root, file), "utf8");
    if (/\bvi\.(stub|useFakeTimers|spyOn|mock|doMock)/.test(text)) return true;
    for (const [, name = ""] of text.matchAll(/ from "(\.[^"]+\.ts)";$/gm)) {
      const path = posix.join(posix.dirname(file), name);
      if (path.includes("/test/") && existsSync(posix.join(root, path))) files.add(path);
    }
  }
  return false;
}

/**
 * A fake would also meet what an earlier file left running, such as the timers of `fetch`. The page
 * keeps its state in modules.
 */
export function filesWithOwnProcess(root: string): string[] {
  return testFilesIn(root, ".").filter(
    (file) => file.startsWith("apps/studio/") || fakesSomething(root, file),
  );
}
