import { text } from "node:stream/consumers";
import type { Locator } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { press, type Studio } from "../support/studio.ts";

const standingOf = (token: Locator) => token.getByLabel("Standing");

const greeter = `
  ae::task<> run() {
    while (!co_await ae::within(1h, deps.panel).wait_for_click("Greet")) {}
    deps.panel.show("greeting", "good morning");
  }`;

async function mint(studio: Studio, condition: string): Promise<void> {
  await studio.button("Mint a token…").click();
  await studio.field("For the service").selectOption("thermostat");
  await studio.field("Only if").fill(condition);
}

test("a student tries a token and tampers with a packet, and the owner lets in a client and a tab", async ({
  studio,
  project,
  page,
  browser,
  context,
}) => {
  await project.replace("deployment.yaml", "microbit-v2", "nodejs");
  await project.replace(
    "deployment.yaml",
    "groups:",
    "exports:\n  thermostat: { via: hub }\n\ngroups:",
  );
  await project.replace(
    "deployment.yaml",
    "{ sensor: probe }",
    "{ sensor: probe, panel: local.panel }",
  );
  await project.replace(
    "services/thermostat/service.yaml",
    "needs:",
    "needs:\n  panel: ambience::panel",
  );
  await project.replace("services/thermostat/thermostat.cpp", " public:", ` public:${greeter}`);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  // Tokens expire by the server's clock, whatever the browser's says.
  await page.addInitScript("{ const { now } = Date; Date.now = () => now() + 86_400_000; }");
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  const token = (number: number) => page.getByRole("listitem", { name: `Token ${number}` });
  await studio.open();
  await studio.running();

  const access = await studio.tab("Access");
  await expect(access.getByRole("row", { name: /^thermostat probe/ })).toContainText(
    "the node shed, encrypted",
  );
  await expect(access).toContainText("throwaway keys");
  await mint(studio, "average: sampels <= 4");
  await expect(page.getByRole("dialog").getByRole("mark")).toHaveText("sampels");
  await expect(studio.button("Mint")).toBeDisabled();
  await studio.enter("Only if", "average: samples <= 4");
  await press(token(1), "Narrow…");
  await page.getByRole("checkbox", { name: "advice" }).uncheck();
  await studio.button("Narrow").click();
  await expect(token(2)).toContainText("It allows average of thermostat.");
  await press(token(2), "Try");
  await studio.expectCall("thermostat.average", /^\d/, { samples: "4" });
  await expect(await studio.call("thermostat.average", { samples: "5" })).toContainText(
    "constraints",
  );
  await press(token(1), "Revoke");
  await expect(standingOf(token(2))).toHaveText("revoked");
  await expect(await studio.call("thermostat.average", { samples: "4" })).toContainText(
    "is revoked",
  );

  const packets = await studio.tab("Packets");
  await packets
    .getByRole("button", { name: /tab → hub request .*probe\.sample/ })
    .last()
    .click();
  await expect(packets.getByLabel("Fields of the head")).toContainText("caller tab");
  await studio.button("Replay").click();
  await expect(studio.field("Verdict")).toHaveText(
    /^hub passed it on.*shed refused it as a replay/,
  );
  await studio.button("Flip bit 0").click();
  await studio.button("Send altered").click();
  await expect(studio.field("Verdict")).toContainText("shed refused it as forged");

  await studio.tab("Access");
  await studio.field("Go to a time").press("Home");
  await expect(standingOf(token(2))).toHaveText("valid");
  await studio.field("Go to a time").press("End");
  await expect(standingOf(token(2))).toHaveText("revoked");

  await studio.button("Live").click();
  await studio.running("Live");
  await expect(standingOf(token(2))).toHaveText("not of these keys");
  await studio.button("Invite a tab").click();
  await studio.button("Copy the link for tab").click();
  const link = await copied();
  // Its own context, as its page is at another address than the studio's.
  const member = await browser.newPage();
  await member.route("**/assets/worker-*.js", (route) => route.abort(), { times: 1 });
  await member.goto(link);
  await expect(member.getByRole("alert")).toHaveText("The node could not be run in this tab.");
  await member.getByRole("button", { name: "Join again" }).click();
  await expect(access.getByLabel("Invitation for tab")).toContainText("joined");
  await studio.expectCall("thermostat.average", "17.5", { samples: "4" });
  await member.getByRole("button", { name: "Greet" }).click();
  await expect(member.getByRole("definition")).toHaveText("good morning");

  // Nothing is answered until both halves of a double click have landed.
  const sent: string[] = [];
  let clicking: Promise<void> | undefined;
  await page.route(/\/api\/tokens(\/revoke)?$/, async (route) => {
    sent.push(new URL(route.request().url()).pathname);
    await clicking;
    await route.continue();
  });
  await mint(studio, "");
  clicking = studio.button("Mint").dblclick();
  await clicking;
  await expect(standingOf(token(3))).toHaveText("valid");
  await press(token(3), "Copy the token");
  const headers = { authorization: `Bearer ${await copied()}`, "content-type": "application/json" };
  await studio.button("Copy the URL of thermostat").click();
  const url = `${await copied()}/average`;
  const status = async () =>
    (await fetch(url, { method: "POST", headers, body: '{"samples":1}' })).status;
  expect(await status()).toBe(200);
  const document = await access.getByRole("link", { name: "OpenAPI" }).getAttribute("href");
  expect(await (await fetch(document ?? "")).text()).toContain("/thermostat/average");
  const downloading = access.page().waitForEvent("download");
  await studio.button("Download a Python client of thermostat").click();
  const client = await text(await (await downloading).createReadStream());
  expect(client).toMatch(/^class Client:.*^class ClimateClient\(Client\):.*def average/ms);
  await token(3).getByRole("button", { name: "Revoke", exact: true }).dblclick();
  await press(token(3), "Revoke for good?");
  await expect.poll(status).toBe(401);
  expect(sent).toEqual(["/api/tokens", "/api/tokens/revoke"]);

  // As a browser that blocks site data does.
  await member.addInitScript(
    "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Access is denied.'); } })",
  );
  await member.reload();
  await expect(member.getByRole("alert")).toContainText("Access is denied.");
  await expect(studio.node("tab")).toContainText("not joined");
  await member.close();
});
