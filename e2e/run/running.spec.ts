import { expect, test } from "../support/fixtures.ts";
import { patiently } from "../support/studio.ts";

const probe = "services/probe/probe.cpp";

/** Includes itself 2^60 times. */
const endlessHeader = `#if __INCLUDE_LEVEL__ < 60
#include "endless.hpp"
#include "endless.hpp"
#endif
`;

test("a build shows its progress and can be cancelled", async ({ studio, project, page }) => {
  await project.write("services/probe/endless.hpp", endlessHeader);
  await project.replace(probe, "\n", '\n#include "endless.hpp"\n');
  await studio.open();
  await expect(await studio.tab("Build")).toContainText(/Compiling.*probe/, patiently);
  await expect(studio.node("shed")).toContainText("building");

  const hangUp = page.waitForEvent("requestfailed", (request) =>
    request.url().endsWith("/api/builds"),
  );
  await studio.button("Cancel the build").click();
  await hangUp;
  await expect(studio.buildStatus).toHaveText("The build was cancelled.");

  await project.replace(probe, '#include "endless.hpp"\n', "");
  await expect(studio.node("shed")).toContainText("running", patiently);
});

test("a pause stops virtual time, and errors and crashes are explained", async ({
  studio,
  project,
  page,
}) => {
  await project.replace(probe, "++taken_;", "if (++taken_ == 2) __builtin_trap();");
  await studio.open();
  await studio.running();

  await studio.button("Pause").click();
  await studio.button("Restart").click();
  const clock = page.getByRole("timer");
  await expect(clock).toHaveText("t = 0.000 s");
  await expect((await studio.call("probe.sample")).getByLabel("Result")).toHaveText(
    "{ celsius: 16, number: 1 }",
  );
  await expect(clock).toHaveText(/t = 0.00\d s/);
  await studio.button("Resume").click();
  await expect(clock).not.toHaveText(/t = 0.0/);

  const refused = await studio.call("thermostat.average", { samples: "0" });
  await expect(refused.getByLabel("Result")).toHaveText("error: failed");
  await studio.enter("samples", "256");
  await expect(studio.field("samples")).toHaveAccessibleDescription(/out of range for u8/);
  await expect(studio.button("Call")).toBeDisabled();

  await studio.move("probe", studio.node("hub"));
  const crashed = await studio.call("thermostat.average", { samples: "2" });
  await expect(crashed.getByLabel("Result")).toHaveText("error: crashed");
  await expect(studio.logs).toContainText("group probe crashed");
});

test("a service that floods the log, or never yields, leaves the page usable", {
  tag: "@slow",
}, async ({ studio, project }) => {
  const flood = `ae::task<> run() {
    for (int line = 0;; ++line) {
      ae::log("flood", line);
      co_await ae::sleep_for(std::chrono::microseconds(10));
    }
  }`;
  await project.replace(probe, " private:", `${flood}\n private:`);
  await studio.open();
  await expect(studio.logs.getByRole("listitem")).toHaveCount(500, patiently);
  await expect((await studio.call("thermostat.average")).getByLabel("Result")).toHaveText("17.5");
  await studio.button("Pause").click();
  await expect(studio.logs.getByRole("listitem").last()).toBeInViewport();

  await studio.button("Resume").click();
  const build = studio.page.waitForRequest("**/api/builds");
  await project.replace(probe, "co_await ae::sleep_for", "if (line < 0) co_await ae::sleep_for");
  await build;
  await studio.running();
  await project.replace(probe, "line = 0;;", "line = 7; line < 8;");
  await expect(studio.logs.getByText(/^flood/)).toHaveText(["flood 7"], patiently);
});

const twoNodes = `format: 1
networks:
  web: { kind: websocket }
nodes:
  hub: { platform: nodejs, networks: [web] }
  tab: { platform: browser, networks: [web] }
instances:
  probe: { service: probe, in: hub }
  thermostat: { service: thermostat, in: tab, deps: { sensor: probe } }
`;

test("in a live cluster, the tab calls a Node.js node and is called by it", {
  tag: "@slow",
}, async ({ studio, project, page }) => {
  await project.write("deployment.yaml", twoNodes);
  await studio.open();
  await studio.button("Live").click();
  const expectAverage = async (value: string) => {
    const call = await studio.call("thermostat.average");
    await expect(call.getByLabel("Result")).toHaveText(value);
    await expect(call).toContainText("thermostat → probe.sample × 4 network");
  };
  await expectAverage("17.5");
  await expect(page.getByText("This tab is the node tab")).toBeVisible();

  // The cluster keeps its state until the change is deployed.
  await studio.move("thermostat", studio.node("hub"));
  await studio.move("probe", studio.node("tab"));
  await expectAverage("21.5");
  await studio.button("Apply edits").click();
  await expectAverage("17.5");

  await studio.breakWith("network web", "Cut web");
  await expect(studio.faultsOf("network web")).toHaveText("cut");
  await studio.expectCall("thermostat.average", "error: timeout");
  await studio.breakWith("network web", "Heal web");
  await studio.breakWith("group probe", "Crash group probe");
  await studio.breakWith("node hub", "Power-cycle hub");
  await studio.expectCall("thermostat.average", "17.5");
  await studio.breakWith("node tab", "Power-cycle tab");
  await studio.expectCall("probe.sample", "{ celsius: 16, number: 1 }");

  await project.stop();
  await expect(studio.node("hub")).toContainText("stopped");
});
