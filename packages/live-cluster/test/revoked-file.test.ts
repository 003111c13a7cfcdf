import { closeSync, fstatSync, writeSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openNamelessFile } from "../src/files/nameless-file.ts";
import { revokedBacking } from "../src/files/revoked-file.ts";

function fileWith(text: string): number {
  const file = openNamelessFile();
  onTestFinished(() => closeSync(file));
  writeSync(file, text);
  return file;
}

const idsIn = (file: number) => Buffer.from(revokedBacking(file).load()).toString();

test("an empty file becomes a list, which the next life reads", () => {
  const file = fileWith("");
  expect(revokedBacking(file).append(Buffer.from("11111111"))).toBe(true);
  expect(idsIn(file)).toBe("11111111");
});

test("an id that was cut short spoils none that come after it", () => {
  const file = fileWith("AERV\x01\0\0\x0011111111222");
  expect(idsIn(file)).toBe("11111111");
  revokedBacking(file).append(Buffer.from("33333333"));
  expect(idsIn(file)).toBe("1111111133333333");
});

test.each(["AERV\x01", "AERV\x02\0\0\0", "some other file\n"])("%j is left as it is", (text) => {
  const file = fileWith(text);
  expect(() => revokedBacking(file)).toThrow("damaged, or is from a later version");
  expect(fstatSync(file).size).toBe(text.length);
});
