import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { join } from "node:path";
import { limits, parseCode, pinOf, routes } from "@ambience/agent/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { selfSigned } from "../../../../packages/live-cluster/test/support/certificate.ts";
import { fieldProject } from "../../../cli/test/support/field.ts";
import { urlOf } from "../../src/hub/agents/address.ts";
import { Questions } from "../../src/hub/agents/questions.ts";
import { News } from "../../src/hub/news.ts";
import { startHub } from "../../src/index.ts";
import { ProjectFolder } from "../../src/project/index.ts";
import { keysIn, keysOfGreenhouse } from "../support/secrets.ts";
import { refusal, standIn, studioOn } from "./support.ts";

test("looking at a project's field starts no hub, and writes nothing", async () => {
  const root = await fieldProject();
  const { state, when, get } = await studioOn(root);
  const empty = { now: expect.any(Number), problems: [], agents: [], releases: [], nodes: [] };
  expect(await state()).toEqual(empty);
  expect(await when(() => true)).toEqual(empty);
  expect(await (await get("/api/field/logs")).json()).toEqual([]);
  await expect(stat(join(root, ".ambience/hub"))).rejects.toThrow("ENOENT");
});

test("a code enrols one agent, until it expires or is replaced", async () => {
  const root = await fieldProject();
  const { invite, post, send, state } = await studioOn(root);
  const [replaced, code] = [await invite(["north"]), await invite(["north"])];
  await expect(standIn(replaced).enrol()).rejects.toThrow("was replaced");
  const rivals = [standIn(code), standIn(code)];
  const outcomes = await Promise.allSettled(rivals.map((each) => each.enrol()));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const winner = rivals[outcomes.findIndex(({ status }) => status === "fulfilled")];
  expect(await winner?.enrol()).toMatchObject({ agent: "field", nodes: ["north"] });

  const late = await invite(["south"], 60);
  vi.useFakeTimers({ toFake: ["Date"], now: late.expiresAt });
  onTestFinished(() => void vi.useRealTimers());
  await expect(standIn(late).enrol()).rejects.toThrow("expired");
  expect(await standIn(await invite(["south"])).enrol()).toMatchObject({ agent: "field-2" });

  expect(await refusal(400, post("enrolments", { nodes: ["../x"] }))).toContain(
    "not a node's name",
  );
  expect(await refusal(400, post("enrolments", { nodes: ["a"], lastsSeconds: 1e7 }))).toContain(
    "week",
  );
  expect(await refusal(404, send("DELETE", "/api/field/agents/x", {}))).toContain("field, field-2");
  expect((await send("DELETE", "/api/field/agents/field", {})).status).toBe(200);
  await expect(winner?.report()).rejects.toThrow("does not know this agent");
  await expect(winner?.enrol()).rejects.toThrow("has been used");
  expect((await state()).agents).toMatchObject([{ id: "field-2", nodes: ["south"] }]);

  const folder = join(root, ".ambience/hub");
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
  for (const name of await readdir(folder)) {
    expect((await stat(join(folder, name))).mode & 0o777, name).toBe(0o600);
    expect(await readFile(join(folder, name), "utf8")).not.toContain(parseCode(late.code).secret);
  }
});

test("the listener speaks only TLS, and only the agents' protocol", async () => {
  const { invite } = await studioOn(await fieldProject());
  const enrolment = await invite(["north"]);
  expect(enrolment.hub).toEqual({
    url: expect.stringMatching(/^https:..127.0.0.1:/),
    isLoopback: true,
  });
  await expect(fetch(enrolment.hub.url.replace("https", "http"))).rejects.toThrow("fetch failed");
  const asked = get(new URL(routes.contents, enrolment.hub.url), { rejectUnauthorized: false });
  const [stranger] = await once(asked, "response");
  expect(stranger.resume().statusCode).toBe(401);
  expect(stranger.headers["www-authenticate"]).toBe('Bearer realm="ambience"');
  const agent = standIn(enrolment);
  const tell = (route: string, body: object) => agent.client.tell(route, body, agent.signal);
  await expect(agent.report()).rejects.toThrow("does not know this agent");
  await expect(tell(routes.enrol, { pad: "x".repeat(5000) })).rejects.toThrow("at most 4096 bytes");
  await agent.enrol();
  await expect(tell("/api/field/enrolments", { nodes: ["south"] })).rejects.toThrow(
    "nothing at this",
  );
  await expect(tell(routes.report, { version: 2 })).rejects.toThrow("has version 2");
  await expect(tell(routes.poll, { version: 1 })).rejects.toThrow("malformed at challenge");
  const pad = "x".repeat(limits.messageBytes);
  await expect(tell(routes.report, { pad })).rejects.toThrow(
    `at most ${limits.messageBytes} bytes`,
  );
  await agent.report();
});

test("an agent gets, and speaks for, only its own nodes, and hears of a revoked token", async () => {
  const root = await fieldProject();
  const { invite, rollOut, post, send, get, state } = await studioOn(root);
  const north = await standIn(await invite(["north"])).run();
  const south = await standIn(await invite(["south"])).run();
  await rollOut();
  const [own, other] = [north, south].map(({ order }) => order?.nodes[0]);
  if (!own || !other) throw new Error("A node has no order.");
  const given = [
    Buffer.from(JSON.stringify(north.order)),
    await north.fetch(own.image),
    await north.fetch(own.plan),
  ];
  const keys = await keysOfGreenhouse(root, ["north", "south"]);
  expect(keysIn(keys, given)).toEqual(["node north", "owner of north", "instance probe"]);
  await expect(north.fetch(other.image)).rejects.toThrow("names no such content");
  expect(await refusal(409, post("enrolments", { nodes: ["north"] }))).toContain(
    "hub remove field",
  );

  const line = { instance: "probe", text: "hello", agoMillis: 0 };
  await north.report({
    nodes: [{ node: "south", assignment: other.id, state: "failed", groups: [], crashes: [] }],
    logs: [
      { node: "north", ...line },
      { node: "south", ...line },
    ],
  });
  expect((await state()).nodes[1]).toMatchObject({ node: "south", health: "healthy" });
  expect(await (await get("/api/field/logs")).json()).toMatchObject([{ node: "north" }]);

  const token = await (await send("POST", "/api/tokens", { instance: "probe", limits: {} })).json();
  const { id } = await (await send("POST", "/api/tokens/revoke", token)).json();
  await expect
    .poll(() => north.order?.revoked, { timeout: 60_000 })
    .toEqual([{ id, instance: "probe" }]);
});

test("no number that an agent reports can spoil the hub's records", async () => {
  const root = await fieldProject();
  const studio = await studioOn(root);
  const agent = standIn(await studio.invite(["north", "south"]));
  await agent.enrol();
  const largest = Number.MAX_SAFE_INTEGER;
  await expect(agent.report({ sequence: largest })).rejects.toThrow("malformed at sequence");
  const line = { node: "north", instance: "probe", text: "", agoMillis: largest };
  await expect(agent.report({ logs: [line] })).rejects.toThrow("malformed at logs.0.agoMillis");
});

test("a call that waits for its agent's next poll keeps its deadline", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const questions = new Questions(new News());
  const call = {
    type: "call",
    node: "north",
    instance: "probe",
    procedure: "p",
    with: "",
  } as const;
  const late = questions.ask("field", { ...call, withinMicros: 1e6 }, 11_000);
  void questions.ask("field", { ...call, withinMicros: 5e6 }, 15_000);
  vi.advanceTimersByTime(2000);
  expect(questions.handOver("field")).toMatchObject([{ question: { withinMicros: 3e6 } }]);
  expect(await late).toBeUndefined();
});

test("a project has one hub, which keeps its port and its certificate", async () => {
  const folder = await ProjectFolder.open(await fieldProject());
  const rivals = await Promise.allSettled(
    [0, 0].map((port) => startHub(folder, { listener: { port } })),
  );
  const [first, ...others] = rivals.flatMap((each) =>
    each.status === "fulfilled" ? each.value : [],
  );
  expect(others).toEqual([]);
  expect(rivals).toContainEqual({
    status: "rejected",
    reason: expect.objectContaining({ statusCode: 409 }),
  });

  const studio = await studioOn(folder.root);
  const enrolment = await studio.invite(["north"]);
  expect(enrolment.hub).toEqual(first?.hub.address);
  await standIn(enrolment).run();
  await first?.close();
  const atRest = await studio.state();
  expect(atRest.hub).toBeUndefined();
  expect(atRest.agents).toMatchObject([{ heardAt: expect.any(Number), isAway: true }]);
  await studio.close();

  const next = await studioOn(folder.root);
  expect((await next.state()).hub).toEqual(enrolment.hub);
  expect(parseCode((await next.invite(["south"])).code).pin).toBe(parseCode(enrolment.code).pin);
});

test("a hub takes the user's certificate, and an address to advertise", async () => {
  const folder = await ProjectFolder.open(await fieldProject());
  const tls = { certificate: join(folder.root, "hub.crt"), key: join(folder.root, "hub.key") };
  const listener = { port: 0, tls, url: "https://hub.example:9" };
  await expect(startHub(folder, { listener })).rejects.toThrow("hub.crt does not exist");
  const { certificate, key } = selfSigned();
  await writeFile(tls.certificate, certificate);
  await writeFile(tls.key, key);
  await (await startHub(folder, { listener })).close();
  const { code, hub } = await (await studioOn(folder.root)).invite(["north"]);
  expect(hub).toEqual({ url: listener.url, isLoopback: false });
  expect(parseCode(code)).toMatchObject({
    hub: hub.url,
    pin: pinOf(new X509Certificate(certificate)),
  });

  const card = { family: "IPv4", netmask: "", mac: "", cidr: null } as const;
  const lo = [{ ...card, address: "127.0.0.1", internal: true }];
  const eth0 = [{ ...card, address: "192.0.2.7", internal: false }];
  expect(urlOf({ host: "0.0.0.0", port: 5 }, () => ({ lo, eth0 }))).toBe("https://192.0.2.7:5");
  expect(() => urlOf({ host: "0.0.0.0", port: 5 }, () => ({ lo }))).toThrow("its own address");
  expect(urlOf({ host: "::1", port: 5 })).toBe("https://[::1]:5");
});
