// What a Linux node itself says to orders, which its host would have checked before.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../../kernel/test/support/projects.ts";
import { buildSteady, secondServer, withLog } from "../support/steady.ts";

async function startByHand() {
  const folder = await scratchFolder();
  let files = 0;
  const save = async (image: Uint8Array) => {
    const path = join(folder, `${files++}.elf`);
    await writeFile(path, image, { mode: 0o700 });
    return path;
  };
  const { box, far } = await buildSteady();
  const child = spawn(await save(box.image), ["--orders", "3"], {
    stdio: ["pipe", "ignore", "inherit", "pipe"],
  });
  const ended = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  const socket = child.stdio[3] as Duplex;
  const answers = createInterface({ input: socket })[Symbol.asyncIterator]();
  const hear = async () => (await answers.next()).value;
  const say = (line: string) => {
    socket.write(`${line}\n`);
    return hear();
  };
  expect(await hear()).toBe(`1 running ${box.identity}`);
  const offer = async (image: Uint8Array) => say(`1 replace ${await save(image)}`);
  return { box, far, folder, save, say, offer };
}

test("a node refuses what is no image of its own, and then takes one", async () => {
  const { box, far, folder, say, offer } = await startByHand();
  const changed = (at: number) => box.image.map((byte, index) => (index === at ? ~byte : byte));
  const table = Buffer.from(box.image).readUInt32LE(box.image.length - 8);
  const noImage = "1 refused it is not a Linux node's image, or is cut short";
  for (const at of [0, table - 5000, table + 8]) {
    expect(await offer(changed(at))).toBe("1 refused it is damaged");
  }
  expect(await offer(changed(box.image.length - 12))).toMatch(/^1 refused its format is newer/);
  expect(await offer(changed(box.image.length - 5))).toBe(noImage);
  expect(await offer(box.image.subarray(0, -1))).toBe(noImage);
  expect(await offer(new Uint8Array())).toBe(noImage);
  expect(await offer(far.image)).toBe("1 refused it is another node's");
  expect(await say(`1 replace ${folder}/none`)).toMatch(/^1 refused it cannot be read: No such/);
  expect(await say(`1 replace ${folder}`)).toMatch(/^1 refused it cannot be read/);
  const next = (await buildSteady(secondServer)).box;
  expect(await offer(next.image)).toBe(`1 running ${next.identity}`);
});

test("it refuses what is no order, and says what needs a restart", async () => {
  const { box, save, say, offer } = await startByHand();
  expect(await say("2 replace x")).toBe("1 refused this kernel takes orders of format 1 only");
  for (const line of ["1", "1 replace", "1 run x", "1 replace x --serial a=3"]) {
    expect(await say(line)).toMatch(/^1 refused an order is: /);
  }
  expect(await say("1 ".repeat(100_000))).toBe("1 refused an order may have 64 KiB");
  expect(await say(`1 replace ${await save(box.image)} --udp lan=127.0.0.1:9`)).toMatch(
    /^1 refused --udp must give a network and its address as before/,
  );
  const inKernel = await buildSteady({ groups: { back: "node: box, kernel: true" } });
  expect(await offer(inKernel.box.image)).toBe("1 restart a kernel group differs");
  expect(await offer((await buildSteady(withLog)).box.image)).toBe("1 restart it needs --storage");
  expect(await offer(box.image)).toBe(`1 running ${box.identity}`);
});
