import { Keyring } from "@ambience/caplets";
import type { MeshState } from "@ambience/studio-api";
import { afterAll, expect, test } from "vitest";
import { toBase64 } from "../../src/http/sockets.ts";
import { startLab } from "../../src/lab/index.ts";
import { keysIn } from "../support/secrets.ts";
import { type Client, openLab, type TestLab } from "./support.ts";
import { edit, goLive, openTab, textOf } from "./tab.ts";

const shared = await openLab();
afterAll(shared.close);

const greeter = "services/greeter/greeter.cpp";

async function sit(student: Client, node?: string): Promise<string> {
  const { mesh }: MeshState = await student.ask("POST", "mesh/seat", { node });
  return mesh?.seats.find(({ sitter }) => sitter)?.sitter?.project ?? "";
}

/** A new class, whose mesh is the example with four seats. Two students sit at the first two. */
async function startClass({ teacher, student }: TestLab = shared) {
  const group = await teacher.ask("POST", "classes", { name: "Class" });
  const route = `classes/${group.id}/mesh`;
  const drawn = await teacher.newProject("mesh", "class-mesh");
  const start = () => teacher.ask("PUT", route, { project: drawn, seats: 4 });
  await start();
  const enrol = (name: string) => student(name, group.code);
  const seated = async (name: string) => {
    const client = await enrol(name);
    return Object.assign(client, { project: await sit(client) });
  };
  const [one, two] = [await seated("Student One"), await seated("Student Two")];
  return { teacher, group, route, drawn, start, enrol, one, two };
}

test("calling a classmate runs the classmate's code, from the page and along a wire", async () => {
  const { teacher, route, one, two } = await startClass();
  await edit(two, two.project, greeter, "Hello, ", "Welcome, ");
  // Neither of these is the student's to change.
  await edit(two, two.project, "services/wall/wall.cpp", "return notes_;", "not C++");
  await edit(two, two.project, "deployment.yaml", "neighbour: greeter3", "neighbour: greeter1");
  const [first, second] = await Promise.all([openTab(one, one.project), openTab(two, two.project)]);

  expect(await first.call("greeter2.greet", { name: "one" })).toBe("Welcome, one");
  expect(await first.call("greeter1.ask_neighbour", { name: "one" })).toBe("Welcome, one");
  expect(await second.call("greeter1.greet", { name: "two" })).toBe("Hello, two");
  expect(await second.call("greeter2.ask_neighbour", { name: "two" }, 100_000)).toBe(
    "error: timeout",
  );
  expect(second.built.diagnostics.map(({ file, code }) => `${file} ${code}`).sort()).toEqual([
    "deployment.yaml not-in-the-mesh",
    "services/wall/wall.cpp not-in-the-mesh",
  ]);
  await first.call("wall.post", { note: "a" });
  expect(await second.call("wall.post", { note: "b" })).toEqual(["a", "b"]);
  await expect(first.call("greeter3.greet", { name: "" })).rejects.toThrow(
    "seat3 is not connected",
  );
  expect(await first.call("wall.post", { note: "x".repeat(20_000) })).toBe("error: too_large");

  second.send({ type: "boards", connected: ["board1", "board2"] });
  await first.next((event) => event.type === "peers" && event.up.includes("board2"));
  expect((await teacher.ask("GET", route)).mesh.seats).toMatchObject([
    { node: "seat1", up: ["seat1"], sitter: { name: "Student One" } },
    { node: "seat2", up: ["seat2", "board2"], sitter: { name: "Student Two" } },
    { node: "seat3", up: [], isTaken: false },
    { node: "seat4", up: [], isTaken: false },
  ]);
  second.socket.terminate();
  await first.next((event) => event.type === "peers" && !event.up.includes("seat2"));
});

test("a student has one seat's keys and voice, and learns no name", async () => {
  const { group, drawn, teacher, start, enrol, one, two } = await startClass();
  await edit(teacher, drawn, "deployment.yaml", "  wall: { via: hub }\n", "");
  await start();
  const [first, second] = await Promise.all([
    openTab(one, one.project, "start=key&plugged=board2&invited=seat1"),
    openTab(two, two.project),
  ]);
  expect(first.side).toMatchObject({ tab: "seat1", plugged: ["board1"] });
  expect([...first.keys.keys()]).toEqual(["board1", "seat1"]);
  const row = shared.lab.db.get<{
    key: string;
  }>`SELECT key FROM meshes WHERE classId = ${group.id}`;
  const meshKey = Buffer.from(row?.key ?? "", "hex");
  const ring = new Keyring(meshKey);
  const { nodes, instances } = first.built.plan;
  const secrets = new Map([
    ["mesh", meshKey],
    ...nodes.map(({ name }) => [name, ring.nodeRoot(name)] as const),
    ...instances.map(({ name }) => [name, ring.instanceRoot(name)] as const),
  ]);
  const images = await Promise.all(first.built.images.map(({ node }) => first.fetchImage(node)));
  expect(keysIn(secrets, images).sort()).toEqual(
    "board1 board1.led greeter1 lamp1 seat1 seat1.panel".split(" "),
  );
  expect(await one.build(one.project, { sim: false, nodes: ["board2"] })).toMatchObject({
    type: "failed",
    message: expect.stringContaining("not on your seat"),
  });

  const heard: string[] = [];
  second.socket.on("message", (text) => heard.push(String(text)));
  const data = toBase64(Buffer.from("from the first seat"));
  first.send({ type: "line", node: "board2", network: "usb2", data });
  first.send({ type: "owner", node: "seat2", data });
  first.send({ type: "frame", network: "web", neighbour: "seat2", data });
  await second.next((event) => event.type === "frame" && event.data === data);
  expect(heard.filter((text) => text.includes(data)).map((text) => JSON.parse(text))).toEqual([
    { type: "frame", network: "web", neighbour: "seat1", data },
  ]);
  for (const fault of [
    { type: "cut", network: "web" },
    { type: "restart", node: "hub" },
  ] as const) {
    first.send(fault);
    expect(await first.event("faults")).toMatchObject({ cut: [], refusal: expect.any(String) });
  }
  await expect(first.call("wall.post", { note: "" })).rejects.toThrow("does not export it");

  const told = JSON.stringify([await one.ask("GET", "mesh"), first.built, first.side]);
  for (const secret of [two.name, two.id, two.project, drawn]) expect(told).not.toContain(secret);
  await expect(goLive(one, two.project)).rejects.toThrow("404");
  await expect(sit(one, "seat3")).rejects.toThrow("409 You sit at seat1");
  const late = await Promise.all(["a", "b", "c"].map(enrol));
  await expect(sit(late[0], "seat2")).rejects.toThrow("409 seat2 is taken");
  const rush = await Promise.allSettled(late.map((each) => sit(each)));
  expect(rush.map(({ status }) => status).sort()).toEqual(["fulfilled", "fulfilled", "rejected"]);
  const stranger = await shared.student("of another class");
  expect(await stranger.ask("GET", "mesh")).toEqual({});
  await expect(sit(stranger)).rejects.toThrow("404");
});

test("the teacher frees a seat, stops the mesh and starts it afresh, and no student's code is lost", async () => {
  const { teacher, route, drawn, start, one, two } = await startClass();
  await edit(two, two.project, greeter, "Hello, ", "Welcome, ");
  const [first, second] = await Promise.all([openTab(one, one.project), openTab(two, two.project)]);
  await teacher.ask("DELETE", `${route}/seats/seat2`);
  expect((await second.event("ended")).message).toContain("no longer has a seat");
  expect((await two.snapshot(two.project)).seat).toBeUndefined();
  expect(await sit(two, "seat4")).toBe(two.project);

  await edit(teacher, drawn, "services/wall/wall.cpp", "return notes_;", "return notes;");
  await expect(start()).rejects.toThrow(/^422 services\/wall\/wall.cpp:\d+:\d+: error/);
  expect(await first.call("wall.post", { note: "a" })).toEqual(["a"]);
  await teacher.ask("POST", `${route}/stop`);
  expect((await first.event("ended")).message).toContain("has stopped the class mesh");
  expect((await (await goLive(one, one.project)).event("ended")).message).toContain("is stopped");

  await edit(teacher, drawn, "services/wall/wall.cpp", "return notes;", "return notes_;");
  await edit(teacher, drawn, greeter, "Hello, ", "Good day, ");
  await start();
  expect(await textOf(one, one.project, greeter)).toContain("Good day, ");
  const [, fourth] = await Promise.all([openTab(one, one.project), openTab(two, two.project)]);
  expect(await fourth.call("greeter4.greet", { name: "x" })).toBe("Welcome, x");
  expect(await fourth.call("greeter4.ask_neighbour", { name: "x" })).toBe("Good day, x");

  expect(await teacher.ask("DELETE", route)).toEqual({});
  expect((await fourth.event("ended")).message).toContain("has ended");
  expect(await textOf(two, two.project, greeter)).toContain("Welcome, ");
});

test("seats and keys outlast the server, and a tab that dials again is back in the mesh", async ({
  onTestFinished,
}) => {
  const lab = await openLab();
  onTestFinished(lab.close);
  const { one, two } = await startClass(lab);
  const { keys } = await (await goLive(one, one.project)).event("keys");
  await lab.stop();
  const again = await startLab(lab.settings);
  onTestFinished(again.close);
  one.url = two.url = again.addresses[0].href;

  const first = await openTab(one, one.project, "rejoin=key");
  expect([...first.keys]).toEqual(keys);
  await openTab(two, two.project);
  expect(await first.call("greeter1.ask_neighbour", { name: "one" })).toBe("Hello, one");
});
