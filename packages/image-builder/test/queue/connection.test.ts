import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { Connection } from "../../src/queue/connection.ts";

test.each([
  ["localhost", ["localhost"]],
  ["127.0.0.1", []],
])("over TLS, the queue at %s is told the names %j", async (host, expected) => {
  const names: string[] = [];
  // It has no certificate, so the handshake ends once the name has come.
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(null);
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  await expect(Connection.open(`rediss://${host}:${port}`)).rejects.toThrow(/handshake failure/);
  expect(names).toEqual(expected);
});
