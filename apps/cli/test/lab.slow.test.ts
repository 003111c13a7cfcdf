import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { get } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { scratchFolder } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { type Client, claim, enrol } from "../../server/test/lab/support.ts";
import { fails, program, start, succeeds } from "./support/command.ts";

async function serve(cwd: string, ...args: string[]) {
  const server = start(cwd, "lab", "data", "--port", "0", ...args);
  return { ...server, url: await server.prints(/https?:\/\/127\.0\.0\.1:\d+\//) };
}

const secretIn = (text: string) => /#teacher=(\S+)/.exec(text)?.[1];

test("killing the server during saves and joins loses nothing that it acknowledged", async () => {
  const cwd = await scratchFolder();
  let server = await serve(cwd);
  const teacher = await claim(server.url, secretIn(await server.prints(/#teacher=\S+\n/)));
  const group = await teacher.ask("POST", "classes", { name: "Class" });
  const textOf = (edit: number) => `${edit} `.repeat(20_000);
  const writers = await Promise.all(
    ["a", "b", "c", "d"].map(async (name) => {
      const client = await enrol(server.url, group.code, name);
      const project = await client.newProject();
      await client.write(project, "README.md", textOf(0));
      return { client, project, acknowledged: 0 };
    }),
  );
  const joined: { client: Client; project?: string }[] = [];

  for (const savesBeforeKill of [7, 30, 61]) {
    let saves = 0;
    const keepSaving = async (writer: (typeof writers)[number]) => {
      for (;;) {
        await writer.client.write(writer.project, "README.md", textOf(writer.acknowledged + 1));
        writer.acknowledged++;
        if (++saves === savesBeforeKill) server.child.kill("SIGKILL");
      }
    };
    const keepJoining = async () => {
      for (;;) {
        const entry = { client: await enrol(server.url, group.code, "new"), project: undefined };
        joined.push(entry);
        entry.project = await entry.client.newProject("garden", "greenhouse");
      }
    };
    await Promise.allSettled([...writers.map(keepSaving), keepJoining()]);
    expect(saves).toBeGreaterThanOrEqual(savesBeforeKill);
    await server.ended;

    server = await serve(cwd);
    for (const { client } of [...writers, ...joined]) client.url = server.url;
    for (const { client, project, acknowledged } of writers) {
      const { files } = await client.snapshot(project);
      expect(files.map(({ path }) => path)).toEqual(["README.md", "deployment.yaml"]);
      // The save that was under way may have landed, but only whole.
      expect([textOf(acknowledged), textOf(acknowledged + 1)]).toContain(files[0].text);
    }
    for (const { client, project } of joined) {
      const { projects } = await client.ask("GET", "desk");
      if (project) expect(projects).toMatchObject([{ id: project }]);
      for (const { id } of projects) expect((await client.snapshot(id)).files[0].text).not.toBe("");
    }
  }
  expect(joined.length).toBeGreaterThan(0);

  const link = await succeeds(cwd, "lab", "link", "data", "--teacher", "Teacher");
  const back = await claim(server.url, secretIn(link));
  expect((await back.ask("GET", "classes"))[0].students).toBeGreaterThanOrEqual(4 + joined.length);
  expect(await succeeds(cwd, "lab", "backup", "data", "--to", "copy")).toContain("Copied");
  expect(await fails(2, cwd, "lab", "data", "--port", "0")).toContain("already running");
  expect(await succeeds(cwd, "lab", "restore", "new", "--from", "copy")).toContain("Restored");
  server.child.kill("SIGINT");
  const { status, stdout } = await server.ended;
  expect([status, secretIn(stdout)]).toEqual([0, undefined]);
});

test("with a certificate it serves HTTPS, and its sockets too", async () => {
  const cwd = await scratchFolder();
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=lab";
  const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request.split(" "), ...names], { cwd, stdio: "ignore" });
  expect(await fails(2, cwd, "lab", "data", "--cert", "cert.pem")).toContain("together");
  expect(await fails(2, cwd, "lab", "data", "--cert", "key.pem", "--key", "key.pem")).toContain(
    "is not a certificate",
  );

  const { url } = await serve(cwd, "--cert", "cert.pem", "--key", "key.pem");
  const ca = await readFile(join(cwd, "cert.pem"));
  const [response] = await once(get(`${url}lab`, { ca }), "response");
  expect([url.slice(0, 6), response.resume().statusCode]).toEqual(["https:", 200]);
  const socket = new WebSocket(`${url}api/lab/classes/0/changes`, { ca });
  await expect(once(socket, "open")).rejects.toThrow("401");
});

test("without a sandbox it refuses to start, says what to do, and makes no data", async () => {
  const cwd = await scratchFolder();
  // The limit is this new namespace's own, and stands for a machine that allows none.
  const script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"';
  const lab = [process.execPath, program, "lab", "data", "--port", "0"];
  const words = ["--user", "--map-root-user", "sh", "-c", script, "sh", ...lab];
  const { status, stderr } = spawnSync("unshare", words, {
    cwd,
    encoding: "utf8",
    timeout: 120_000,
  });
  expect(stderr).toMatch(/The sandbox does not work on this machine.*docs\/guide\/lab\.md/s);
  expect([status, await readdir(cwd)]).toEqual([2, []]);
});
