// Tabs' documents against the server's real project folder, over a link that can fail.

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ProjectFolder } from "@ambience/server/project";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Documents, isUnsaved } from "../src/documents/documents.ts";
import { Sync } from "../src/documents/sync.ts";
import { Refusal, SignedOut } from "../src/refusal.ts";

const path = "notes.md";

async function projectWith(text: string) {
  const directory = await mkdtemp(join(tmpdir(), "ambience-sync-"));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  const write = (content: string) => writeFile(join(directory, path), content);
  await write(text);
  const folder = await ProjectFolder.open(directory);

  async function openTab() {
    const documents = new Documents();
    const link = {
      losesAnswers: false,
      isSignedOut: false,
      isDiskFull: false,
      projectId: "",
      answered: Promise.resolve(),
    };
    const sync = new Sync(documents, {
      fetchProject: async () => ({
        name: "other",
        id: link.projectId,
        deployment: "",
        ...(await folder.read()),
      }),
      async saveFile(request) {
        await link.answered;
        if (link.isSignedOut) throw new SignedOut("Sign in.");
        if (link.isDiskFull) throw new Refusal("The disk is full.");
        const result = await folder.save(request).catch((error) => {
          throw new Refusal(error.message);
        });
        if (link.losesAnswers) throw new Error("The answer was lost.");
        return result;
      },
    });
    await sync.refresh();
    const text = () => documents.get(path).text ?? "";
    const replace = (before: string, after: string, typedAt?: number) =>
      documents.edit("edit", [[path, text().replace(before, after)]], typedAt);
    return { documents, sync, link, text, replace };
  }
  return { openTab, write, read: () => readFile(join(directory, path), "utf8") };
}

test("tabs that edit different lines lose nothing, in any order of saves and lost answers", async () => {
  const action = fc.record({
    tab: fc.constantFrom(0, 1),
    does: fc.constantFrom("type", "type", "save", "look", "save and lose the answer"),
  });
  const property = fc.asyncProperty(
    fc.array(action, { minLength: 6, maxLength: 14 }),
    async (actions) => {
      const project = await projectWith("0:\n-\n1:\n");
      const tabs = [await project.openTab(), await project.openTab()] as const;
      const typed: [string, string] = ["", ""];
      for (const { tab, does } of actions) {
        const { sync, link, replace } = tabs[tab];
        link.losesAnswers = does === "save and lose the answer";
        if (does === "type") {
          replace(`${tab}:`, `${tab}:x`);
          typed[tab] += "x";
        } else {
          await (does === "look" ? sync.refresh() : sync.flush());
        }
        link.losesAnswers = false;
      }
      for (const { sync } of [...tabs, ...tabs]) await sync.refresh();
      const expected = `0:${typed[0]}\n-\n1:${typed[1]}\n`;
      expect([await project.read(), ...tabs.map(({ text }) => text())]).toEqual(
        Array(3).fill(expected),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a clash holds back the save, and undo after the choice gives the other side", async () => {
  const project = await projectWith("a\n");
  const { documents, sync, replace } = await project.openTab();
  replace("a", "mine");
  await project.write("theirs\n");
  await sync.flush();
  expect(await project.read()).toBe("theirs\n");

  documents.resolve(path, "theirs");
  documents.travel("undo");
  await sync.flush();
  expect(await project.read()).toBe("mine\n");
});

test("undo and redo leave a file unsaved only while its text differs", async () => {
  const { documents, replace } = await (await projectWith("a\n")).openTab();
  const unsaved = () => isUnsaved(documents.get(path));
  replace("a", "b");
  documents.travel("undo");
  expect(unsaved()).toBe(false);
  documents.travel("redo");
  expect(unsaved()).toBe(true);
  documents.travel("undo");
  expect(unsaved()).toBe(false);
});

test("a burst of typing is one step, and a pause starts another", async () => {
  const { documents, replace, text } = await (await projectWith("a\n")).openTab();
  replace("a", "ab", 0);
  replace("b", "bc", 100);
  replace("c", "cd", 5000);
  documents.travel("undo");
  expect(text()).toBe("abc\n");
  documents.travel("undo");
  expect(text()).toBe("a\n");
});

test("undo does not take back an outside change of the same line", async () => {
  const project = await projectWith("a\n");
  const { documents, sync, replace, text } = await project.openTab();
  replace("a", "b");
  await sync.flush();
  await project.write("c\n");
  await sync.refresh();
  expect(documents.travel("undo")?.blockedBy).toBe(path);
  expect(text()).toBe("c\n");
});

test("a text that the server refuses is kept, and the next edit is tried again", async () => {
  const project = await projectWith("a\n");
  const { documents, sync, replace } = await project.openTab();
  replace("a", "a".repeat(20 << 20));
  await sync.flush();
  expect(documents.get(path).refusal).toMatch(/MiB/);
  documents.edit("edit", [[path, "short\n"]]);
  await sync.flush();
  expect(await project.read()).toBe("short\n");
});

test("a save that was refused goes through when it is tried again, with no edit", async () => {
  const project = await projectWith("a\n");
  const { documents, sync, link, replace } = await project.openTab();
  link.isDiskFull = true;
  replace("a", "b");
  await sync.flush();
  expect(documents.get(path).refusal).toBe("The disk is full.");
  link.isDiskFull = false;
  await sync.retry();
  expect([await project.read(), documents.get(path).refusal]).toEqual(["b\n", undefined]);
});

test("another project at the same address gets no edit, and gives no text", async () => {
  const project = await projectWith("a\n");
  const { sync, link, replace, text } = await project.openTab();
  link.projectId = "another";
  await project.write("a\n-\nanother's\n");
  replace("a", "b");
  await sync.refresh();
  expect(sync.store.getState().refusal).toContain("another project");
  expect([text(), await project.read()]).toEqual(["b\n", "a\n-\nanother's\n"]);

  link.projectId = "";
  await project.write("a\n");
  await sync.flush();
  expect(sync.store.getState()).toMatchObject({ online: true, refusal: undefined });
  expect(await project.read()).toBe("b\n");
});

test("a server that falls silent shows as lost, until it answers", async () => {
  const project = await projectWith("a\n");
  const { sync, link, replace } = await project.openTab();
  let answer = () => {};
  link.answered = new Promise((resolve) => (answer = resolve));
  vi.useFakeTimers();
  replace("a", "b");
  await vi.advanceTimersByTimeAsync(16_000);
  vi.useRealTimers();
  expect(sync.store.getState().online).toBe(false);

  answer();
  await sync.flush();
  expect(sync.store.getState().online).toBe(true);
  expect(await project.read()).toBe("b\n");
});

test("an edit made while signed out is saved after signing in, without being typed again", async () => {
  const project = await projectWith("one\n");
  const { sync, link, replace } = await project.openTab();
  link.isSignedOut = true;
  replace("one", "two");
  await sync.flush();
  expect(sync.store.getState()).toMatchObject({ online: false, isSignedOut: true });
  link.isSignedOut = false;
  await sync.flush();
  expect(await project.read()).toBe("two\n");
});
