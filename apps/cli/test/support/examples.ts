import { cp } from "node:fs/promises";
import { scratchFolder } from "../../../../kernel/test/support/projects.ts";

/** Into a folder that goes when the test ends. */
export async function copyExample(name: string): Promise<string> {
  const root = await scratchFolder();
  const filter = (path: string) => !path.endsWith(".ambience");
  await cp(new URL(`../../../../examples/${name}`, import.meta.url), root, {
    recursive: true,
    filter,
  });
  return root;
}
