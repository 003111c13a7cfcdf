import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  copyGreenhouse,
  edit,
  greenhouse,
  scratchFolder,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { ambience, fails, succeeds } from "./support/command.ts";

test("new makes projects that check, and overwrites nothing", async () => {
  const folder = await scratchFolder();
  await succeeds(folder, "new", "full");
  expect(await succeeds(folder, "check", "full")).toBe("ok: 3 nodes, 2 instances, 1 scenario\n");
  await succeeds(folder, "new", "bare", "--template", "empty");
  expect(await succeeds(folder, "fmt", "--check")).toBe("ok: 6 files, 0 changed\n");
  expect(await succeeds(join(folder, "bare"), "check")).toContain("ok: 0 nodes");
  expect(await fails(2, folder, "new", "bare")).toContain("Nothing was written");
  expect(await readdir(join(folder, "bare"))).toEqual(["deployment.yaml"]);
});

test("new copies any example, and lists them for a name that is none", async () => {
  const folder = await scratchFolder();
  expect(await fails(2, folder, "new", "mine", "--template", "lessons")).toMatch(
    /no template "lessons"\. There are: empty, camera-trap, .*orchard/,
  );
  expect(await succeeds(folder, "new", "mine", "--template", "remote-blink")).toBe(
    "Made a project in mine. Run `ambience studio` there to open it.\n",
  );
  expect(await succeeds(folder, "check", "mine")).toContain("ok: 2 nodes");
});

test("plan --json has the documented shape, whatever a BOM or line ends", async () => {
  const root = await copyGreenhouse();
  for (const path of ["deployment.yaml", "interfaces/greenhouse.lidl"]) {
    const text = await readFile(join(root, path), "utf8");
    await writeFile(join(root, path), `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`);
  }
  expect(JSON.parse(await succeeds(root, "plan", "--json"))).toEqual({
    bindings: [
      {
        client: "thermostat",
        slot: "sensor",
        server: "probe",
        kind: "network",
        path: ["tab", "web", "hub", "usb", "shed"],
      },
    ],
    groups: [
      { name: "drivers", node: "shed", kernel: true, instances: ["probe"] },
      { name: "thermostat", node: "tab", kernel: false, instances: ["thermostat"] },
    ],
  });
});

test("--deployment picks another manifest", async () => {
  const root = await copyGreenhouse();
  const text = await readFile(join(root, "deployment.yaml"), "utf8");
  await writeFile(join(root, "deployment-edge.yaml"), text.replace("in: tab", "in: shed"));
  const shown = await succeeds(root, "plan", "--deployment", "deployment-edge.yaml");
  expect(shown).toMatch(/thermostat\.sensor +probe +ipc +shed/);
  expect(await fails(2, root, "plan", "--deployment", "egde")).toContain("deployment-edge.yaml");
  await rename(join(root, "deployment-edge.yaml"), join(root, "deployment-edge.yml"));
  expect(await ambience(root, "check")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(
      /^deployment-edge\.yml:1:1: warning: .*\n.*deployment-edge\.yaml/,
    ),
  });
  await rename(join(root, "deployment.yaml"), join(root, "Deployment.YML"));
  expect(await fails(2, root, "plan")).toContain("Rename it to deployment.yaml");
});

test("a fault in a manifest or a scenario is located, with a hint", async () => {
  const root = await copyGreenhouse();
  await edit(root, "tests/morning.yaml", "probe.sample", "probe.simple");
  expect(await fails(1, root, "check")).toMatch(
    /^tests\/morning\.yaml:8:\d+: error: .*simple.*\n {2}hint: .*sample/,
  );
  await edit(root, "deployment.yaml", "sensor: probe", "sensor: porbe");
  for (const verb of ["check", "build"]) {
    expect(await fails(1, root, verb)).toMatch(
      /^deployment\.yaml:22:21: error: .*porbe.*\n {2}hint: .*probe/,
    );
  }
});

test("fmt tidies what it can read, and leaves the rest as it is", async () => {
  const root = await copyGreenhouse();
  const read = (path: string) => readFile(join(root, path), "utf8");
  const paths = ["deployment.yaml", "interfaces/greenhouse.lidl"];
  const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const tidy = (await Promise.all(paths.map(read))).map(windows);
  const untidy = tidy.map((text) => text.replaceAll(": ", ":   "));
  await Promise.all(paths.map((path, index) => writeFile(join(root, path), untidy[index] ?? "")));
  const listed = `${paths.join("\n")}\n`;
  expect(await ambience(root, "fmt", "--check")).toMatchObject({ status: 1, stdout: listed });
  expect(await Promise.all(paths.map(read))).toEqual(untidy);

  await writeFile(join(root, "interfaces/a.lidl"), "struct   a {\n b u8 }");
  expect(await fails(1, root, "fmt")).toMatch(/^interfaces\/a\.lidl:2:4: error: expected `:`/);
  expect(await read("interfaces/a.lidl")).toBe("struct   a {\n b u8 }");
  expect(await Promise.all(paths.map(read))).toEqual(tidy);
});

test("check reads one lidl file and its imports", async () => {
  const folder = await scratchFolder();
  await mkdir(join(folder, "shared"));
  await writeFile(join(folder, "shared/units.lidl"), 'import "./old"; struct metres { v: size; }');
  await writeFile(
    join(folder, "shared/old.yaml"),
    "size: { type: structure, members: { x: f32 } }",
  );
  await writeFile(join(folder, "a.lidl"), 'import "units";\nstruct box { side: metres; }');
  expect(await succeeds(folder, "check", "a.lidl", "-I", "shared")).toBe("ok: 3 files\n");
  expect(await fails(1, folder, "check", "a.lidl")).toMatch(/^a\.lidl:1:8: error: /);
  await writeFile(join(folder, "a.lidl"), Buffer.from("\uFEFFstruct a {}", "utf16le"));
  expect(await fails(1, folder, "check", "a.lidl")).toMatch(/^a\.lidl:1:1: error: .*UTF-16/);
});

test.each([
  [[], "Usage"],
  [["chek"], "Did you mean check?"],
  [["check", "missing"], "is not a folder"],
  [["check", "missing.lidl"], "There is no file"],
  [["check", "tests"], "it is not a project"],
  [["build", "--runner", "cloud"], "direct, bubblewrap, container"],
  [["test", "--seed", "1.5"], "whole number"],
  [["call", "probe"], "INSTANCE.PROCEDURE"],
  [["call", "gate.registry.list"], "Nothing is running"],
])("%j is a usage error", async (args, words) => {
  expect(await fails(2, greenhouse, ...args)).toContain(words);
});

test("doctor reports a toolchain that is missing", async () => {
  vi.stubEnv("AMBIENCE_CACHE", await scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { status, stdout } = await ambience(greenhouse, "doctor");
  expect(stdout).toMatch(/^ok +Node\.js/m);
  expect(stdout).toMatch(/^missing +Toolchain/m);
  expect(stdout).toMatch(/^optional +Sandbox +Not installed/m);
  expect(status).toBe(2);
});

test("gen prints or writes bindings, and nothing for a file with errors", async () => {
  const folder = await scratchFolder();
  await mkdir(join(folder, "common"));
  await writeFile(join(folder, "common/units.lidl"), "struct Litres { value: f32; }");
  await writeFile(join(folder, "a.lidl"), 'import "units"; service Pump { run(dose: Litres); }');
  const gen = ["gen", "a.lidl", "-I", "common", "--to"];
  expect(JSON.parse(await succeeds(folder, ...gen, "layout"))).toEqual({
    "module::Litres": { size: 4, align: 4, members: { value: { offset: 0 } } },
  });
  expect(await succeeds(folder, ...gen, "cpp", "--out", "out/a.hpp")).toBe("");
  expect(await readFile(join(folder, "out/a.hpp"), "utf8")).toContain("class Pump {");
  const unfound = await ambience(folder, "gen", "a.lidl", "--to", "ts");
  expect(unfound).toMatchObject({ status: 1, stdout: "" });
  expect(unfound.stderr).toMatch(/^a\.lidl:1:8: error/);
  expect(await fails(2, folder, ...gen, "ts", "--out", "./a.lidl")).toContain("would overwrite");
});
