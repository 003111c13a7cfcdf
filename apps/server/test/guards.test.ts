import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { expect, test } from "vitest";
import {
  copyGreenhouse,
  scratchFolder,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { startServer } from "../src/index.ts";
import { serve } from "./support/studio.ts";

/** Not `fetch`, which sets Host itself and tidies the path. */
async function statusOf(url: string, path: string, headers: Record<string, string> = {}) {
  const [response] = (await once(get(url, { path, headers }), "response")) as [IncomingMessage];
  return response.resume().statusCode;
}

test("answers its own page, on loopback", async () => {
  const { url, get, connect } = await serve(await copyGreenhouse());
  const { hostname, port, origin } = new URL(url);
  expect(hostname).toBe("127.0.0.1");
  const page = await get("/");
  expect(await page.text()).toBe("the page");
  expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  const schema = await get("/schemas/deployment.schema.json");
  expect(await schema.json()).toMatchObject({ title: "Ambience deployment" });
  expect((await get("/schemas/other.json")).status).toBe(404);
  const byName = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect(await statusOf(url, "/api/project", byName)).toBe(200);
  (await connect("/api/changes", { origin })).socket.close();
});

test("refuses another Host or Origin on every route, WebSockets included", async () => {
  const { url, send, connect } = await serve(await copyGreenhouse());
  const strangers: Record<string, string>[] = [
    { host: "other.test" },
    { host: "localhost.other.test" },
    { host: "other.test", origin: "http://other.test" },
    { origin: "http://other.test" },
    { origin: "http://127.0.0.1" },
    { origin: "null" },
  ];
  await send("POST", "/api/projects", { name: "other" });
  const paths = [
    "/",
    "/api/project",
    "/api/images/0",
    "/api/generated/sim",
    "/api/home",
    "/api/export",
    "/projects/other/api/project",
  ];
  for (const headers of strangers) {
    for (const path of [...paths, "/missing"]) {
      expect(await statusOf(url, path, headers), path).toBe(403);
    }
    for (const path of ["/api/changes", "/api/live", "/projects/other/api/changes"]) {
      await expect(connect(path, headers), path).rejects.toThrow("403");
    }
  }
  for (const [method, path] of Object.entries({ PUT: "api/file", POST: "api/builds" })) {
    const headers = { origin: "http://other.test" };
    expect((await fetch(url + path, { method, headers })).status).toBe(403);
  }
});

test("says that a port is taken", async () => {
  const directory = await copyGreenhouse();
  const port = Number(new URL((await serve(directory)).url).port);
  const pageDirectory = await scratchFolder();
  const projectsDirectory = await scratchFolder();
  await expect(startServer({ directory, projectsDirectory, pageDirectory, port })).rejects.toThrow(
    `Port ${port} is taken`,
  );
});
