import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { EmulatedBoard } from "../../src/board/emulated-board.ts";
import { HostedNodes } from "../../src/index.ts";
import { planBetween } from "../support/plans.ts";

const planWith = (others: string) =>
  planBetween(`
networks: { usb: { kind: serial }, air: { kind: radio } }
nodes:
  far: { platform: microbit-v2, networks: [usb, air] }
  near: { platform: nodejs, networks: [usb] }
  ${others}`).plan;

function withoutRenode() {
  const board = () => ({
    uart: new PassThrough(),
    ended: new Promise(() => {}),
    setRadioCut: vi.fn(),
    async stop() {},
  });
  const start = vi
    .spyOn(EmulatedBoard, "startTogether")
    .mockImplementation(async () => [board() as unknown as EmulatedBoard]);
  const hosts = new HostedNodes({ plan: planWith(""), images: new Map(), onOwner() {} });
  onTestFinished(() => hosts.stop().finally(() => start.mockRestore()));
  const give = (others: string, byte: number) =>
    hosts.replace("far", { plan: planWith(others), image: Uint8Array.of(byte), async drain() {} });
  const flashed = () => start.mock.calls.map(([[machine]]) => machine?.image[0]);
  return { hosts, give, flashed };
}

test("an emulated board runs on through a plan that leaves its image as it is", async () => {
  const { give, flashed } = withoutRenode();
  await give("", 1);
  await give("spare: { platform: nodejs }", 1);
  expect(flashed()).toEqual([1]);
  await give("", 2);
  expect(flashed()).toEqual([1, 2]);
});

test("a radio that is cut stays so when the emulator starts again", async () => {
  const { hosts, give } = withoutRenode();
  await give("", 1);
  expect(hosts.emulatorOf("far")?.setRadioCut).not.toHaveBeenCalled();
  await hosts.setCut("air", true);
  await give("", 2);
  expect(hosts.emulatorOf("far")?.setRadioCut).toHaveBeenCalledExactlyOnceWith(true);
});
