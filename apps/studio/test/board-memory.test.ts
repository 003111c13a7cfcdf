import { expect, test } from "vitest";
import { BoardMemory } from "../src/flash/board-memory.ts";

const microbit = (name: string) => ({ name, platform: "microbit-v2" });
const board = { serial: "9904aa", nodeId: 1, identity: "00" };

function browser() {
  const items = new Map<string, string>();
  const storage = {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, text: string) => void items.set(key, text),
  } as Storage;
  const openPage = (project = "garden") => {
    const memory = new BoardMemory();
    memory.open(storage, project);
    return memory;
  };
  const first = openPage();
  first.follow("deployment.yaml", [microbit("shed"), microbit("gate")]);
  first.update(microbit("shed"), { board, isPlugged: true });
  return { items, storage, openPage, first };
}

test("a board is remembered after a reload, for its project and platform only", () => {
  const { openPage } = browser();
  expect(openPage().recordOf(microbit("shed"))).toMatchObject({ board, isPlugged: true });
  expect(openPage().recordOf({ name: "shed", platform: "nrf52840-mdk" })).toBeUndefined();
  expect(openPage("other").recordOf(microbit("shed"))).toBeUndefined();
});

test("a board is one node at a time", () => {
  const { first } = browser();
  first.update(microbit("gate"), { board });
  expect(first.recordOf(microbit("gate"))?.board).toEqual(board);
  expect(first.recordOf(microbit("shed"))).toMatchObject({ board: undefined, isPlugged: true });
});

test("a board follows its node through renames, even one made while the page was closed", () => {
  const { first, openPage } = browser();
  for (const name of ["she", "b", "barn"]) {
    first.follow("deployment.yaml", [microbit(name), microbit("gate")]);
  }
  expect(first.recordOf(microbit("barn"))?.board).toEqual(board);
  expect(first.recordOf(microbit("shed"))).toBeUndefined();

  const later = openPage();
  later.follow("deployment.yaml", [microbit("gate"), microbit("coop")]);
  expect(later.recordOf(microbit("coop"))?.board).toEqual(board);
});

test("a new node gets no board from one that was removed, or from another deployment's", () => {
  const { first } = browser();
  first.follow("deployment-edge.yaml", [microbit("edge"), microbit("gate")]);
  expect(first.recordOf(microbit("edge"))).toBeUndefined();

  first.follow("deployment.yaml", [microbit("gate")]);
  first.follow("deployment.yaml", [microbit("gate"), microbit("pond")]);
  expect(first.recordOf(microbit("pond"))).toBeUndefined();
  first.follow("deployment.yaml", [microbit("gate"), microbit("pond"), microbit("shed")]);
  expect(first.recordOf(microbit("shed"))?.board).toEqual(board);
});

test("storage that is damaged or full costs only what it held", () => {
  const { items, storage, openPage } = browser();
  for (const key of items.keys()) items.set(key, '{"records": 7}');
  storage.setItem = () => {
    throw new DOMException("Full.", "QuotaExceededError");
  };
  const memory = openPage();
  expect(memory.recordOf(microbit("shed"))).toBeUndefined();
  memory.update(microbit("shed"), { board });
  expect(memory.recordOf(microbit("shed"))?.board).toEqual(board);
});

test("a record from before images were kept still opens, and then keeps them", () => {
  const { items, openPage } = browser();
  const records = [{ node: "shed", platform: "microbit-v2", board }];
  items.set("ambience-1-boards:garden", JSON.stringify({ deployment: "", drawn: [], records }));
  const procedure = { role: "calls", interface: "a::b", name: "c", fingerprint: 1 } as const;
  const images = [{ identity: "00", procedures: [procedure] }];
  openPage().update(microbit("shed"), { images });
  expect(openPage().recordOf(microbit("shed"))).toMatchObject({ board, images });
});
