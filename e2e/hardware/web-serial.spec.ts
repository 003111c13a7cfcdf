import { EmulatedBoard } from "@ambience/live-cluster";
import { platforms } from "@ambience/manifest-model";
import type { Page } from "@playwright/test";
import { XBeeAir } from "../../packages/live-cluster/src/wires/xbee-air.ts";
import {
  dialogOf,
  download,
  expectOutcome,
  flash,
  flashed,
  jobOf,
  openQuietly,
  test,
  wire,
} from "../support/bench.ts";
import { expect } from "../support/fixtures.ts";
import { patiently, press, type Studio } from "../support/studio.ts";
import { hide, show, throttlingBrowser } from "../support/visibility.ts";
import { SerialPortModel } from "../support/web-serial.ts";

test.use(throttlingBrowser);

const alertOf = (page: Page, title: string) =>
  page.getByRole("alert").filter({ hasText: `${title}:` });
const expectState = (studio: Studio, node: string, state: string) =>
  expect(studio.node(node).locator("header")).toContainText(state, patiently);

const forwarding = `format: 1
networks:
  usb: { kind: serial }
  usb2: { kind: serial }
  web: { kind: websocket }
nodes:
  shed: { platform: microbit-v2, networks: [usb] }
  pump: { platform: stm32f746-disco, networks: [usb2] }
  tab: { platform: browser, networks: [usb, web] }
  hub: { platform: nodejs, networks: [usb2, web] }
instances:
  probe: { service: probe, in: shed }
  thermostat: { service: thermostat, in: hub, deps: { sensor: probe }, config: { target: 22 } }
  remote: { service: thermostat, in: pump, deps: { sensor: probe }, config: { target: 22 } }
`;

test("flashed boards answer over Web Serial, and the tab forwards", {
  tag: "@slow",
}, async ({ studio, project, page, bench }) => {
  test.slow();
  const shed = bench.plugInEmulated("microbit-v2");
  const pump = bench.plugInEmulated("stm32f746-disco");
  const alert = alertOf(page, "shed");
  const viaServer = new Set<string>();
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      if (typeof payload !== "string" || !socket.url().includes("/api/live")) return;
      const { type, node } = JSON.parse(payload);
      viaServer.add(`${type} of ${node}`);
    }),
  );
  let reading = 15;
  const expectForwarded = () =>
    studio.expectCall("thermostat.average", String(++reading), { samples: "1" });
  await project.write("deployment.yaml", forwarding);
  await project.replace(
    "services/probe/probe.cpp",
    "++taken_;",
    "if (++taken_ == 9) __builtin_trap();",
  );
  await openQuietly(studio);

  await test.step("flash both, and connect", async () => {
    await studio.button("Flash all").click();
    for (const [node, board] of Object.entries({ pump, shed })) {
      bench.pick(board);
      await jobOf(page, node).getByRole("button", { name: "Choose the board…" }).click(patiently);
      await expectOutcome(jobOf(page, node), flashed);
    }
    await press(dialogOf(page), "Connect live");
    await studio.running("Live");
    await expectState(studio, "shed", "running");
    await studio.field("Service").selectOption("remote");
    await studio.button("Call").click();
    await expect(studio.calls.first()).toContainText("pump is not connected");

    bench.pick(pump);
    await studio.button("Connect pump").click();
    await expect(studio.imageOn("pump")).toHaveText("up to date");
    expect(shed.port.options).toMatchObject({ baudRate: 115200, flowControl: "none" });
    expect(shed.port.signals).toEqual({ dataTerminalReady: true, requestToSend: true });
  });

  await test.step("calls, logs and forwarding", async () => {
    await studio.expectCall("probe.sample", new RegExp(`celsius: ${++reading}`));
    await expectForwarded();
    // From one board through the hub and the tab's node to the other.
    await studio.expectCall("remote.advice", '"heat pond"', { room: "pond" });
    await expect(studio.logs).toContainText(
      new RegExp(`pump\\s*remote\\s*pond is at ${++reading}`),
    );
    expect([...viaServer].sort()).toEqual(["line of pump", "owner of hub"]);
  });

  await test.step("line noise, a reload and a replug need no prompt", async () => {
    shed.port.garble();
    await expectForwarded();
    await page.reload();
    await expectState(studio, "shed", "running");
    await expectState(studio, "pump", "running");
    await expectForwarded();

    shed.port.unplug();
    await expect(alert).toContainText("unplugged. Plug it in again");
    await expectState(studio, "shed", "not connected");
    shed.port.plugIn();
    await expectState(studio, "shed", "running");
    await expectForwarded();
  });

  await test.step("a busy port, then a silent board", async () => {
    const uart = shed.port.farEnd;
    shed.port.unplug();
    Object.assign(shed.port, { isRefused: true, farEnd: undefined }).plugIn();
    await expect(alert).toContainText(/Close any other tab or program.*dialout/);
    shed.port.isRefused = false;
    await press(alert, "Retry");
    await expect(alert).toContainText("does not answer. Flash it");
    expect(shed.port.isOpen).toBe(false);
    shed.port.farEnd = uart;
    await press(alert, "Retry");
    await expectState(studio, "shed", "running");
    await expectForwarded();
    expect(bench.serial.prompts).toBe(2);
  });

  await test.step("a hidden tab forwards, and hears of a crash", async () => {
    await hide(page);
    for (const result of [String(++reading), "error: crashed"]) {
      // A real click would wait for the page to be drawn.
      await studio.button("Call").dispatchEvent("click");
      await expect(studio.calls.first().getByLabel("Result")).toHaveText(result);
    }
    await show(page);
    await expect(studio.logs).toContainText(/group probe crashed.*probe.cpp:7/);
  });

  await test.step("an older image is told of, and flashing mends it", async () => {
    await project.replace("services/probe/probe.cpp", "15.0F", "40.0F");
    await expect(studio.imageOn("shed")).toHaveText("out of date", patiently);
    await studio.button("Apply edits").click();
    await expect(alert).toContainText("older image", patiently);
    await expect(studio.imageOn("pump")).toHaveText("up to date");
    await flash(studio, "shed");
    await studio.button("Close").click();
    await expect(studio.imageOn("shed")).toHaveText("up to date");
    await expectState(studio, "shed", "running");
    await studio.expectCall("thermostat.average", "41", { samples: "1" });
  });

  await test.step("a board that runs another node is not taken, and leaving releases all", async () => {
    await project.replace("deployment.yaml", "  pump:", "  well:");
    await project.replace("deployment.yaml", "in: pump", "in: well");
    await expect(studio.service("remote")).toBeVisible();
    await expect(studio.node("well")).toContainText("remote");
    await studio.button("Apply edits").click();
    await expect(alertOf(page, "well")).toContainText(/was renamed.*Flash it as well/, patiently);
    await expectState(studio, "shed", "running");
    expect([shed.port.isOpen, pump.port.isOpen]).toEqual([true, false]);
    await studio.button("Simulate").click();
    await expect.poll(() => shed.port.isOpen).toBe(false);
  });
});

const mixed = `format: 1
networks:
  usb: { kind: serial }
  air: { kind: xbee }
nodes:
  shed: { platform: microbit-v2, networks: [usb] }
  roof: { platform: nrf52840-dk, networks: [air] }
  tab: { platform: browser, networks: [usb, air] }
instances:
  probe: { service: probe, in: shed }
  thermostat: { service: thermostat, in: roof, deps: { sensor: probe }, config: { target: 22 } }
`;

test("the tab joins a plugged-in board's XBee to an emulated board's line", {
  tag: "@slow",
}, async ({ studio, project, page, bench }) => {
  const console = bench.serial.add(
    new SerialPortModel({ usbVendorId: 0x1366, usbProductId: 0x1015 }),
  );
  const adapter = bench.serial.add(
    new SerialPortModel({ usbVendorId: 0x0403, usbProductId: 0x6015 }),
  );
  const air = new XBeeAir();
  await project.write("deployment.yaml", mixed);
  await openQuietly(studio);

  await test.step("the DK is given its file by hand", async () => {
    await studio.button("Download roof").click();
    await expectOutcome(jobOf(page, "roof"), "copy it to the board's drive");
    const platform = platforms.find(({ name }) => name === "nrf52840-dk");
    const image = await download(jobOf(page, "roof"), "BIN");
    const board = await EmulatedBoard.start({ platform, image, xbee: platform.port.xbee });
    bench.running.push(board);
    wire(console, board.uart);
    const module = air.addModule((bytes) => board.line("xbee").write(bytes));
    board.line("xbee").on("data", (bytes) => module.fromHost(bytes));
    await studio.button("Close").click();
  });

  await studio.button("Live").click();
  await studio.field("How roof runs").selectOption("plugged");
  await studio.button("Connect roof").click(patiently);
  await expect(page.getByText("No port was chosen")).toBeVisible();
  bench.serial.choice = console;
  await studio.button("Connect roof").click();
  await expectState(studio, "roof", "running");

  const alert = alertOf(page, "tab's XBee on air");
  await studio.button("Connect tab's XBee on air").click();
  await expect(alert).toContainText("That port leads to roof");
  const module = air.addModule((bytes) => adapter.emit(bytes));
  adapter.farEnd = { write: (bytes) => module.fromHost(bytes) };
  bench.serial.choice = adapter;
  await press(alert, "Choose a port…");
  await expect(studio.button("Connect tab's XBee on air")).toBeHidden();
  await studio.running("Live");
  await studio.expectCall("thermostat.average", "16.5", { samples: "2" });

  await test.step("the two boards cannot share a radio", async () => {
    const radio = mixed
      .replace("xbee", "radio")
      .replace("[usb, air]", "[usb]")
      .replace("[usb]", "[usb, air]");
    await project.write("deployment.yaml", radio);
    await studio.button("Apply edits").click();
    await expect(await studio.tab("Problems")).toContainText(
      /'shed' is emulated and 'roof' is plugged in.*plug in 'shed' too/s,
    );
    expect([console.isOpen, adapter.isOpen]).toEqual([false, false]);
  });
});

test("a page without Web Serial says what has it", { tag: "@slow" }, async ({ studio, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(navigator, "serial", {});
    Object.defineProperty(window, "isSecureContext", { value: !sessionStorage.isInsecure });
  });
  await studio.open();
  await studio.button("Live").click();
  await studio.field("How shed runs").selectOption("plugged");
  await expect(alertOf(page, "shed")).toContainText("Chrome or Edge", patiently);
  await page.evaluate("sessionStorage.isInsecure = true");
  await page.reload();
  await expect(alertOf(page, "shed")).toContainText("only on localhost or over HTTPS");
});
