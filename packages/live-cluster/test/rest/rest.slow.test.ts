// One cluster of real kernels serves the exports, and calls a shop that the test runs.

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { request as secureRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { formatToken, Keyring, type Limits, mint, mintIdentity } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  imagesOf,
  keyring,
  planOf,
  readProject,
  simulate,
} from "../../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../../src/index.ts";
import { selfSigned } from "../support/certificate.ts";

const files = readProject(new URL("project", import.meta.url));
const { certificate, key } = selfSigned();
const logs: string[] = [];
let cluster: LiveCluster;
let folder: string;

let answerShop: (response: ServerResponse) => void;
const orders: (Pick<IncomingMessage, "method" | "url" | "headers"> & { body: string })[] = [];
const shop = createServer(async (request, response) => {
  const { method, url, headers } = request;
  orders.push({ method, url, headers, body: await text(request) });
  answerShop(response);
});

beforeAll(async () => {
  await once(shop.listen(0, "127.0.0.1"), "listening");
  const { port } = shop.address() as AddressInfo;
  files.set("deployment.yaml", files.get("deployment.yaml").replace("8090", port));
  vi.stubEnv("AMBIENCE_SECRET_SHOP", "sesame\n");
  folder = await mkdtemp(join(tmpdir(), "ambience-rest-"));
  await writeFile(join(folder, "certificate.pem"), certificate);
  await writeFile(join(folder, "key.pem"), key);
  const built = await imagesOf(files, { sim: false, outputDirectory: folder });
  cluster = await LiveCluster.start({
    plan: planOf(files),
    images: bytesByNode(built),
    keyring,
    folder,
    onEvent: (event) => event.type === "log" && logs.push(`${event.instance}: ${event.text}`),
  });
});

afterAll(async () => {
  await cluster?.stop();
  shop.close().closeAllConnections();
  await rm(folder, { recursive: true, force: true });
});

const urlOf = (instance: string) => cluster.exports.find((each) => each.instance === instance).url;
const bearer = (instance: string, limits?: Limits, keys = keyring) => ({
  Authorization: `Bearer ${formatToken(mint(keys, instance, limits))}`,
});

describe.each(["near", "far"])("the export %s", (instance) => {
  async function post(procedure: string, body?: BodyInit, headers: object = bearer(instance)) {
    const init = { method: "POST", body, headers, duplex: "half" };
    const response = await fetch(`${urlOf(instance)}/${procedure}`, init);
    const raw = (await response.text()).trim();
    return { status: response.status, raw, body: JSON.parse(raw), headers: response.headers };
  }

  test("takes arguments by name, and answers with the result alone", async () => {
    expect(urlOf(instance)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\w+$/);
    expect(await post("level", '\uFEFF{ "level": 7 }\r\n')).toMatchObject({ status: 200, body: 7 });
    expect((await post("count")).body).toBe(1);
    const parcel = `{"id":18446744073709551615,"name":"é\\"\\n🌱","shade":"dark","order":{"litres":3},"spots":[{"x":-1,"y":0.1}]}`;
    expect((await post("parcel", `{"parcel":${parcel}}`)).raw).toBe(parcel);
    const long = "x".repeat(1_000_000);
    expect((await post("text", JSON.stringify({ text: long }))).body === long).toBe(true);
  });

  test("runs each of many calls at once exactly once", async () => {
    const first = (await post("count")).body;
    const answers = await Promise.all(Array.from({ length: 100 }, () => post("count")));
    const counts = answers.map(({ body }) => body - first).sort((a, b) => a - b);
    expect(counts).toEqual(answers.map((_, index) => index + 1));
  });

  test("refuses a token that is missing, no good or too weak", async () => {
    const now = Math.floor(Date.now() / 1000);
    const within = (limits: Limits) => bearer(instance, limits);
    const ann = { "Ambience-Identity": formatToken(mintIdentity(keyring, instance, "ann")) };
    const cases = [
      ["401 missing", {}],
      ["401 missing", { Authorization: "Basic YTpi" }],
      ["401 malformed", { Authorization: "Bearer sesame" }],
      ["401 forged", bearer(instance, {}, Keyring.fromSeed(1))],
      ["401 expired", within({ expires: now - 5 })],
      ["403 instance", bearer("hidden")],
      ["403 procedure", within({ allow: ["count"] })],
      ["403 constraint", within({ where: [{ expression: "level <= 80" }] })],
      ["403 source", within({ address: "127.0.0.2" })],
      ["403 source", within({ node: "middle" })],
      ["403 identity", within({ holder: "ann" })],
      ["200 undefined", { ...within({ holder: "ann" }), ...ann }],
      ["200 undefined", within({ expires: now + 600, address: "127.0.0.0/8", node: "hub" })],
    ] as const;
    for (const [expected, headers] of cases) {
      const { status, body, headers: answered } = await post("level", '{"level":81}', headers);
      expect(`${status} ${body.reason}`).toBe(expected);
      expect(answered.has("WWW-Authenticate")).toBe(status !== 200);
    }
  });

  test.each([
    ["level", "{}", "level"],
    ["level", '{"level":256}', "level"],
    ["level", '{"level":"7"}', "level"],
    ["level", '{"level":1e999}', "level"],
    ["level", '{"level":1,"__proto__":2}', "__proto__"],
    [
      "parcel",
      '{"parcel":{"id":1,"name":"","shade":"dark","order":{"stop":true},"spots":[{"x":1}]}}',
      "parcel.spots[0].y",
    ],
    ["level", "level=7", undefined],
    ["level", "null", undefined],
    ["level", "[".repeat(100_000) + "]".repeat(100_000), undefined],
    ["text", Uint8Array.of(0xff), undefined],
  ])("names the bad field of a call to %s (%#)", async (procedure, sent, field) => {
    const { status, body } = await post(procedure, sent);
    expect([status, body.error, body.field]).toEqual([400, "bad_request", field]);
    expect(body.message).toContain(field ?? "body");
  });

  test("has a status for each other failure", async () => {
    const tooLong = JSON.stringify({ text: "x".repeat(1 << 20) });
    expect((await post("text", tooLong)).status).toBe(413);
    expect((await post("text", new Blob([tooLong]).stream())).status).toBe(413);
    expect(await post("levle")).toMatchObject({
      status: 404,
      raw: expect.stringContaining(`Did you mean /${instance}/level?`),
    });
    expect((await post("../hidden/count", "", bearer("hidden"))).status).toBe(404);
    const got = await fetch(`${urlOf(instance)}/count`);
    expect([got.status, got.headers.get("Allow")]).toEqual([405, "POST"]);
    const hurried = (within: string) => ({ ...bearer(instance), "Ambience-Within": within });
    expect((await post("nap", '{"milliseconds":60000}', hurried("50ms"))).status).toBe(504);
    expect((await post("count", "", hurried("2h"))).status).toBe(400);
    expect((await post("fail", '{"by_trap":false}')).status).toBe(500);
    expect((await post("fail", '{"by_trap":true}')).status).toBe(502);
  });

  test("is at the same address after its gateway restarts", async () => {
    const before = urlOf(instance);
    await cluster.restart("hub");
    expect(urlOf(instance)).toBe(before);
    expect((await post("level", '{"level":1}')).body).toBe(1);
  });
});

test("the OpenAPI document has what one server exports", async () => {
  const { paths, components } = await (await fetch(new URL("/openapi.json", urlOf("far")))).json();
  const instances = new Set(Object.keys(paths).map((path) => path.split("/")[1]));
  expect([...instances]).toEqual(["far", "near"]);
  expect(paths["/far/level"].post.requestBody.content["application/json"].schema).toMatchObject({
    properties: { level: { type: "integer", minimum: 0, maximum: 255 } },
    required: ["level"],
  });
  expect(components.schemas["rest.shade"].enum).toEqual(["light", "dark"]);
});

describe("an import", () => {
  const seeds = '{"name":"seeds","price":2.5,"colour":"brown"}';

  async function callShop(procedure: string, values: object, withinMicros = 30e6) {
    const outcome = await cluster.call({
      instance: "relay",
      procedure,
      with: values,
      withinMicros,
    });
    return outcome.ok ? outcome.value : outcome.error;
  }
  const find = (name = "seeds", withinMicros?: number) =>
    callShop("find", { name, tags: [], note: "" }, withinMicros);

  test("keeps text as text in its URL, and takes what lidl names from the reply", async () => {
    answerShop = (response) => response.end(seeds);
    const values = { name: "../a b?c#d/%2e$&{note}", tags: [1, 2], note: "x&admin=1\r\né" };
    expect(await callShop("find", values)).toEqual({ name: "seeds", price: 2.5 });
    expect(orders.at(-1)).toMatchObject({
      method: "GET",
      url: "/v1/items/..%2Fa%20b%3Fc%23d%2F%252e%24%26%7Bnote%7D?tags=1&tags=2&note=x%26admin%3D1%0D%0A%C3%A9",
      headers: { "x-key": "sesame" },
    });
    const sent = orders.length;
    for (const name of ["", ".", ".."]) expect(await find(name)).toBe("failed");
    expect(await find("x".repeat(9000))).toBe("too_large");
    expect(orders).toHaveLength(sent);
  });

  test("posts JSON, within the limits of its wire", async () => {
    answerShop = (response) => response.writeHead(204).end();
    expect(await callShop("order", { name: '"', amount: 2n ** 64n - 1n })).toBe(true);
    expect(await callShop("order", { name: "", amount: 13 })).toBe("denied");
    const body = '{"name":"\\"","amount":18446744073709551615}';
    expect(orders.at(-1)).toMatchObject({ method: "POST", url: "/v1/order", body });
  });

  const gzip = { "Content-Encoding": "gzip" };
  test.each<[string, string, typeof answerShop]>([
    ["failed", "status 404", (it) => it.writeHead(404).end(seeds)],
    ["denied", "status 401", (it) => it.writeHead(401).end()],
    ["busy", "status 429", (it) => it.writeHead(429).end()],
    ["failed", "follows no redirect", (it) => it.writeHead(302, { Location: "/moved" }).end()],
    ["incompatible", "not JSON", (it) => it.end("<html>")],
    ["incompatible", "'price' in its reply is missing", (it) => it.end('{"name":""}')],
    ["too_large", "is over", (it) => it.writeHead(200, gzip).end(gzipSync(Buffer.alloc(8 << 20)))],
    ["crashed", "hung up", (it) => it.destroy()],
  ])("ends in %s, and logs: %s", async (error, why, answer) => {
    answerShop = answer;
    const sent = orders.length;
    expect(await find()).toBe(error);
    expect(orders).toHaveLength(sent + 1);
    await expect.poll(() => logs.at(-1)).toMatch(new RegExp(`^shop: find .*${why}`));
  });

  test("hangs up on a server that does not finish in time", async () => {
    const hungUp = new Promise((resolve) => {
      answerShop = (response) => response.on("close", resolve).write("{");
    });
    expect(await find("seeds", 1e6)).toBe("timeout");
    await hungUp;
  });

  test("is reached through an export with TLS", async () => {
    answerShop = (response) => response.end("true");
    const options = { method: "POST", ca: certificate, headers: bearer("relay") };
    const request = secureRequest(`${urlOf("relay")}/order`, options);
    const [response] = await once(request.end('{"name":"","amount":1}'), "response");
    expect(await text(response)).toBe("true\n");
  });

  test("answers from the manifest in the simulator, which calls no server", async () => {
    const sent = orders.length;
    const { simulation, call, logs } = await simulate(files);
    onTestFinished(() => simulation.stop());
    const found = await call("relay.find", { name: "", tags: [], note: "" });
    expect(found).toEqual({ name: "seeds", price: 2.5 });
    expect(await call("relay.order", { name: "", amount: 1 })).toBe("error failed");
    expect(logs()).toEqual([expect.stringContaining("simulated: { order: RESULT }")]);
    expect(orders).toHaveLength(sent);
  });

  test("says why its server cannot be reached", async () => {
    shop.close().closeAllConnections();
    // A connection that was kept open may be tried first.
    await expect.poll(find).toBe("failed");
    await expect.poll(() => logs.at(-1)).toContain("cannot be reached (ECONNREFUSED)");
  });
});
