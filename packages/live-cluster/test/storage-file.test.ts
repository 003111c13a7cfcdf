import { closeSync, openSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openNamelessFile } from "../src/files/nameless-file.ts";
import { fileBacking } from "../src/files/storage-file.ts";

function backingOn(descriptor: number) {
  onTestFinished(() => closeSync(descriptor));
  return fileBacking(descriptor);
}

test("what has settled is read back, and the rest is erased", () => {
  const backing = backingOn(openNamelessFile());
  backing.save(2, Uint8Array.of(0, 7));
  expect(backing.settle()).toBe(true);
  const bytes = new Uint8Array(6).fill(0xff);
  backing.load(bytes);
  expect([...bytes]).toEqual([0xff, 0xff, 0, 7, 0xff, 0xff]);
});

test.each([
  ["takes no write", "/dev/full"],
  ["takes writes and cannot sync them", "/dev/null"],
])("a file that %s never settles again", (_, path) => {
  const backing = backingOn(openSync(path, "r+"));
  expect(backing.settle()).toBe(true);
  backing.save(0, Uint8Array.of(1));
  expect([backing.settle(), backing.settle()]).toEqual([false, false]);
});
