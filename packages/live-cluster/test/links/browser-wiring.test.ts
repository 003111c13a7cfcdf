import { BrowserWiring, Links, SerialLine, XBeeLink } from "@ambience/wasm-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { XBeeAir } from "../../src/wires/xbee-air.ts";

const bytes = (text: string) => new TextEncoder().encode(text);

test("a module that is plugged in late gets the tab's address, and frames pass both ways", () => {
  const air = new XBeeAir();
  const plug = { node: "tab", network: "air" };
  const module = air.addModule((heard) => wiring.fromPort(plug, heard));
  let isPluggedIn = false;
  const [atTab, atRoof] = [vi.fn(), vi.fn()];
  const links = new Links(atTab);
  const wiring = new BrowserWiring({
    side: {
      tab: "tab",
      plugged: [],
      lines: [{ ...plug, kind: "xbee", neighbours: ["roof"], farEnd: "port" }],
    },
    links,
    toPort: (_, written) => isPluggedIn && module.fromHost(written),
    toServer: vi.fn(),
    onOwner: vi.fn(),
  });
  let toRoof = (_: Uint8Array) => {};
  const far = air.addModule((heard) => toRoof(heard));
  const stream = {
    write: (written: Uint8Array) => far.fromHost(written),
    onBytes(listener: typeof toRoof) {
      toRoof = listener;
    },
    close() {},
  };
  const roof = new XBeeLink(stream, "roof", ["tab"], atRoof);
  onTestFinished(() => links.close());

  isPluggedIn = true;
  wiring.plugInModule("air");
  roof.send("tab", bytes("up"));
  links.send("air", "roof", bytes("down"));
  expect(atTab.mock.calls).toEqual([["air", "roof", bytes("up")]]);
  expect(atRoof.mock.calls).toEqual([["tab", bytes("down")]]);
});

test("two plugged-in boards on one line get each other's frames, and not their owner's", () => {
  const line = (node: string, other: string) =>
    ({ node, network: "usb", kind: "serial", neighbours: [other], farEnd: "browser" }) as const;
  const [toPort, toServer, onOwner] = [vi.fn(), vi.fn(), vi.fn()];
  const wiring = new BrowserWiring({
    side: { plugged: ["a", "b"], lines: [line("a", "b"), line("b", "a")] },
    links: new Links(vi.fn()),
    ...{ toPort, toServer, onOwner },
  });
  const frame = SerialLine.encode("link", bytes("frame"));
  for (const byte of [...frame, ...SerialLine.encode("owner", bytes("log"))]) {
    wiring.fromPort({ node: "a" }, Uint8Array.of(byte));
  }
  expect(toPort.mock.calls).toEqual([[{ node: "b" }, frame]]);
  expect(onOwner.mock.calls).toEqual([["a", bytes("log")]]);
  expect(toServer).not.toHaveBeenCalled();
});
