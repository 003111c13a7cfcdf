// The file tree's actions on the real documents, with no page.

import { expect, test, vi } from "vitest";
import { move } from "../src/files/actions.ts";
import { documents, followDocuments, sync } from "../src/project/project.ts";
import { openFile, useView } from "../src/shell/view.ts";

test("a file that is opened while a folder's pictures are being moved stays open", async () => {
  const files = ["docs/old/notes.md", "README.md"].map((path) => ({
    path,
    text: "",
    revision: "1",
  }));
  const snapshotWith = (picture: string) => {
    const assets = [{ path: picture, size: 1, revision: "1" }];
    return { id: "", name: "", deployment: "deployment.yaml", files, assets, unreadable: [] };
  };
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  vi.stubGlobal("self", { name: "" });
  vi.stubGlobal("fetch", async () => Response.json(snapshotWith("docs/new/a.png")));
  documents.store.subscribe(followDocuments);
  sync.load(snapshotWith("docs/old/a.png"));

  openFile("docs/old/notes.md");
  const moving = move("docs/old", "docs/new");
  openFile("README.md");
  await moving;
  expect(useView.getState()).toMatchObject({
    openFiles: ["docs/new/notes.md", "README.md"],
    activeFile: "README.md",
  });
});
