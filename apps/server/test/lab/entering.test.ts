import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { clientOf } from "../../src/lab/gate/gate.ts";
import { newTeacherLink, startLab } from "../../src/lab/index.ts";
import { Client, claim, enrol, openLab, type TestLab } from "./support.ts";

let lab: TestLab;
beforeAll(async () => {
  lab = await openLab();
});
afterAll(() => lab.close());

async function comeBack(returnCode: string, url = lab.url) {
  const client = new Client(url);
  await client.ask("POST", "return", { returnCode });
  return client;
}

test("the teacher's link works once", async () => {
  expect(await lab.teacher.ask("GET", "me")).toEqual({ role: "teacher", name: "Teacher" });
  await expect(claim(lab.url, lab.teacherSecret)).rejects.toThrow("403 This link has been used");
});

test("a student joins with a carelessly typed code, and comes back on another computer", async () => {
  const sloppy = (code: string) =>
    ` ${code.toLowerCase().replaceAll("-", " ").replaceAll("0", "o").replaceAll("1", "l")}\n`;
  const first = await enrol(lab.url, sloppy(lab.group.code), "  Zoe\u0308 \t N ");
  const project = await first.newProject();
  const second = await comeBack(sloppy(first.returnCode));
  const me = { role: "student", name: "Zoë N", className: "Class" };
  expect(await second.ask("GET", "me")).toEqual(me);
  expect((await second.ask("GET", "desk")).projects).toMatchObject([{ id: project }]);

  const { cookie } = second;
  await second.ask("POST", "leave");
  second.cookie = cookie;
  expect(await second.ask("GET", "me")).toEqual({ role: "visitor" });
  expect(await first.ask("GET", "me")).toEqual(me);
});

test("a name that is taken makes another student, with none of the first's work", async () => {
  await (await lab.student("Same")).newProject();
  expect((await (await lab.student("Same")).ask("GET", "desk")).projects).toEqual([]);
});

test.each(["", "   ", "-", "a".repeat(61), "a\u0000b", "a\u202eb", "a\ud800"])(
  "the name %j is refused",
  async (name) => {
    await expect(lab.student(name)).rejects.toThrow(/^400 .*A name/);
  },
);

test("a closed class and a replaced code admit nobody new, and its students still return", async () => {
  const { id, code } = await lab.teacher.ask("POST", "classes", { name: "Closing" });
  const { returnCode } = await lab.student("Early", code);
  const renewed = await lab.teacher.ask("PATCH", `classes/${id}`, { newCode: true });
  await expect(lab.student("Late", code)).rejects.toThrow("403 No open class has that code");
  await lab.student("Told", renewed.code);
  await lab.teacher.ask("PATCH", `classes/${id}`, { isOpen: false });
  await expect(lab.student("Late", renewed.code)).rejects.toThrow("403 No open class");
  expect(await (await comeBack(returnCode)).ask("GET", "me")).toMatchObject({ name: "Early" });
});

test("a reset ends the old code, cookie, sockets and links, and keeps the work", async () => {
  const student = await lab.student("Careless");
  const project = await student.newProject();
  const share = await student.ask("POST", `projects/${project}/shares`);
  const own = await student.connect(`/projects/${project}/api/changes`);
  const visitor = await new Client(lab.url).connect(`/projects/${share.id}/api/changes`);

  const { returnCode } = await lab.teacher.ask("POST", `students/${student.id}/reset`);
  await Promise.all([own.closed, visitor.closed]);
  await expect(student.snapshot(project)).rejects.toThrow("401");
  await expect(student.snapshot(share.id)).rejects.toThrow("404");
  await expect(comeBack(student.returnCode)).rejects.toThrow("403");
  expect((await (await comeBack(returnCode)).snapshot(project)).name).toBe("mine");
});

test("a link from the command line lets a teacher back in, and shuts out the old code", async () => {
  const first = await claim(lab.url, await newTeacherLink(lab.directory, undefined), "Forgetful");
  await first.ask("POST", "classes", { name: "Kept" });
  await expect(newTeacherLink(lab.directory, "Nobody")).rejects.toThrow("Forgetful");
  const again = await claim(lab.url, await newTeacherLink(lab.directory, "Forgetful"), "Back");
  expect(await again.ask("GET", "classes")).toMatchObject([{ name: "Kept" }]);
  await expect(first.ask("GET", "classes")).rejects.toThrow("401");
  await expect(comeBack(first.returnCode)).rejects.toThrow("403");
});

test("a link lapses in a day, and a session in 30 unused", async () => {
  const [idle, busy] = [await lab.student("Idle"), await lab.student("Busy")];
  const secret = await newTeacherLink(lab.directory, undefined);
  const start = Date.now();
  const clock = vi.spyOn(Date, "now");
  onTestFinished(() => clock.mockRestore());
  clock.mockReturnValue(start + 20 * 86_400_000);
  await expect(claim(lab.url, secret)).rejects.toThrow("403");
  await busy.ask("GET", "desk");
  clock.mockReturnValue(start + 31 * 86_400_000);
  await busy.ask("GET", "desk");
  await expect(idle.ask("GET", "desk")).rejects.toThrow("401");
});

test("a 401 names a way to authenticate, and one for which no browser shows a prompt", async () => {
  const { status, headers } = await new Client(lab.url).send("GET", "desk");
  expect([status, headers.get("www-authenticate")]).toEqual([401, 'Cookie realm="ambience"']);
});

test("scripts cannot read the cookie, and the disk has neither it nor a return code", async () => {
  const client = new Client(lab.url);
  const body = { classCode: lab.group.code, name: "Stored" };
  const origin = lab.url.replace("http:", "https:").slice(0, -1);
  const response = await client.send("POST", "join", body, { headers: { origin } });
  expect(response.headers.get("set-cookie")).toMatch(/HttpOnly; Secure; SameSite=Lax/);
  const names = (await readdir(lab.directory)).filter((name) => /sqlite(-wal)?$/.test(name));
  const stored = Buffer.concat(
    await Promise.all(names.map((name) => readFile(join(lab.directory, name)))),
  );
  expect(stored.includes("Stored")).toBe(true);
  expect(stored.includes((await response.json()).returnCode)).toBe(false);
  expect(stored.includes(client.cookie.split("=")[1])).toBe(false);
});

test("guessing codes is stopped, whatever a client says its address is", async () => {
  const slow = await openLab({ limits: { wrongCodes: { perSecond: 0.001, burst: 3 } } });
  onTestFinished(slow.close);
  const member = await slow.student("Member");
  const guess = async (n: number) => {
    const headers = { "x-forwarded-for": `10.0.0.${n}` };
    return (await new Client(slow.url).send("POST", "return", { returnCode: "x" }, { headers }))
      .status;
  };
  expect([await guess(1), await guess(2), await guess(3), await guess(4)]).toEqual([
    403, 403, 403, 429,
  ]);
  await expect(slow.student("Right")).rejects.toThrow("429 Too many wrong codes");
  const { headers } = await new Client(slow.url).send("POST", "return", { returnCode: "x" });
  expect(headers.get("retry-after")).toMatch(/^[1-9]\d*$/);
  expect(await member.ask("GET", "me")).toMatchObject({ name: "Member" });
});

test("behind a proxy, only the address that the proxy added counts", async () => {
  const limits = { wrongCodes: { perSecond: 0.001, burst: 1 } };
  const proxied = await openLab({ behindProxy: true, limits });
  onTestFinished(proxied.close);
  const guess = async (chain: string) => {
    const headers = { "x-forwarded-for": chain };
    return (await new Client(proxied.url).send("POST", "return", { returnCode: "x" }, { headers }))
      .status;
  };
  expect(await guess("10.0.0.9, 10.0.0.1")).toBe(403);
  expect(await guess("10.0.0.8, 10.0.0.1")).toBe(429);
  expect(await guess("10.0.0.2")).toBe(403);
});

test("the addresses of one IPv6 network are one client", () => {
  const clients = ["2001:db8:0:0:1::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:10.0.0.1"];
  expect(clients.map((ip) => clientOf({ ip }))).toEqual([
    "2001:db8:0:0",
    "2001:db8:0:0",
    "2001:db8:0:1",
    "::ffff:10.0.0.1",
  ]);
});

test("a second server on the same folder is refused", async () => {
  await expect(startLab(lab.settings)).rejects.toThrow("A lab is already running");
});
