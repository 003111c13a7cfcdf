import { join } from "node:path";
import { Agent } from "./support/agent.ts";
import { audit } from "./support/audit.ts";
import { expect, test } from "./support/fixtures.ts";
import { patiently } from "./support/studio.ts";

const manifest = `format: 1
networks:
  lan: { kind: udp }
nodes:
  north: { platform: nodejs, networks: [lan] }
  south: { platform: nodejs, networks: [lan] }
instances:
  probe: { service: probe, in: north }
  thermostat: { service: thermostat, in: south, deps: { sensor: probe }, config: { target: 22 } }
`;
const source = "services/thermostat/thermostat.cpp";
const crash = "  ae::task<> run() { __builtin_trap(); co_return; }";

test.use({ viewport: { width: 1366, height: 768 } });

let agent: Agent | undefined;
test.afterEach(() => agent?.stop());

test("a project goes to the field, moves a service, and survives a bad release", {
  tag: "@slow",
}, async ({ studio, project, page }) => {
  const dialog = page.getByRole("dialog", { name: "Deploy" });
  const outcome = dialog.getByRole("status", { name: "Rollout" });
  const notes = page.getByRole("list", { name: "The field" });
  const row = (node: string) => page.getByRole("group", { name: `${node} in the field` });
  const press = (name: string) => studio.button(name).press("Enter", patiently);

  await project.write("deployment.yaml", manifest);
  await studio.open();
  await studio.running();
  await expect(row("north")).toBeHidden();

  const host = await test.step("enrol a host, by the keyboard", async () => {
    await press("Deploy");
    await expect(dialog.getByRole("tab", { name: "Hosts" })).toBeFocused();
    await expect(dialog.getByRole("checkbox", { checked: true })).toHaveCount(2);
    await press("Make an enrolment code");
    const line = await dialog.getByText(/^ambience agent /).innerText();
    await audit(page, "field-enrolling");
    agent = new Agent(line, join(project.directory, "..", "agent"));
    await expect(dialog.getByRole("table", { name: "Agents" })).toContainText(
      /north, south.*connected/,
      patiently,
    );
    return agent;
  });

  await test.step("deploy", async () => {
    await press("See what will change");
    await dialog.getByLabel("Roll every node back").selectOption("1 s", patiently);
    await press("Deploy release 1");
    await expect(outcome).toHaveText("Release 1 is deployed.", patiently);
    await page.keyboard.press("Escape");
    await expect(studio.button("Deploy")).toBeFocused();
    await expect(row("north")).toHaveText(/^Release 1 · .*as drawn$/);
  });

  await test.step("a drag differs, and its undo does not", async () => {
    await studio.move("probe", studio.node("south"));
    await expect(row("north")).toContainText("differs");
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(row("north")).toContainText("as drawn");
    await page.keyboard.press("ControlOrMeta+Shift+Z");
    await studio.title(studio.node("south")).click();
    await expect(page.getByRole("region", { name: "In the field" })).toContainText("south differs");
    await audit(page, "field-differs");
  });

  await test.step("the move is rolled out across a reload", async () => {
    await press("Deploy");
    await expect(dialog.getByRole("list", { name: "Warnings" })).toContainText(
      "probe starts with fresh state on south",
      patiently,
    );
    await audit(page, "field-preview");
    await host.whileFrozen(async () => {
      await press("Deploy release 2");
      await expect(outcome).toContainText("Rolling out release 2: wave 1");
      // The second half of a double click on the button that was there.
      await studio.button("Cancel and roll back").dispatchEvent("click", { detail: 2 });
      await studio.open();
      await expect(studio.button("Deploy")).toContainText("wave 1/");
    });
    await page.getByRole("alert").getByText("Release 2 is deployed.").waitFor(patiently);
    for (const node of ["north", "south"]) {
      await expect(row(node)).toHaveText(/^Release 2 · .*as drawn$/);
    }
  });

  await test.step("a release that crashes is rolled back, and leads to its line", async () => {
    await project.replace(source, " public:\n", ` public:\n${crash}\n`);
    await expect(row("south")).toContainText("differs");
    await expect(row("north")).toContainText("as drawn");
    await press("Deploy");
    await press("Deploy release 3");
    await expect(outcome).toContainText(
      "Release 3 failed, and was rolled back to release 2.",
      patiently,
    );
    await audit(page, "field-rolled-back");
    await outcome.getByRole("button", { name: `${source}:7` }).press("Enter");
    await expect(studio.code).toContainText("__builtin_trap");
    await expect(row("south")).toHaveText(/^Release 2 · .*differs$/);
  });

  await test.step("going back to a release can be cancelled", async () => {
    await studio.command("Show the releases");
    await expect(dialog.getByRole("row")).toHaveText([
      /State/,
      /rolled back/,
      /deployed/,
      /replaced/,
    ]);
    await press("Go back to release 1…");
    await expect(dialog).toContainText("probe moves from south to north", patiently);
    await host.whileFrozen(async () => {
      await press("Go back to release 1");
      await press("Cancel and roll back");
      await expect(outcome).toContainText("Release 1 was cancelled");
    });
    await press("Done");
  });

  await test.step("a node, the agent and then the hub go away", async () => {
    await project.replace("deployment.yaml", "  north:", "  east:");
    await expect(notes).toContainText("north is deployed, but not drawn.");
    await expect(row("east")).toContainText("Never deployed");
    await studio.command("Enrol a host");
    await dialog.getByRole("button", { name: /^Remove / }).press("Enter");
    await page.keyboard.press("Escape");
    await dialog.getByRole("button", { name: /^Remove / }).press("Enter");
    await press("Remove");
    await expect(dialog.getByRole("checkbox", { name: /^south/ })).toBeChecked();
    await press("Close");
    await project.stop();
    await expect(notes).toContainText("The hub is away.");
    await audit(page, "field-away");
  });
});
