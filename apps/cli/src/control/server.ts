import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { formatValue } from "@ambience/lidl-lang";
import { mebibytes, type PlannedProject } from "@ambience/server/project";
import type { Cluster } from "@ambience/wasm-node";
import type { CallAnswer, TypedCall } from "./client.ts";
import { writeControl } from "./file.ts";
import { readCall } from "./read-call.ts";

const maxCallBytes = 4 << 20;

/** Lets `ambience call` reach the cluster. Returns what ends that. */
export async function serveCalls(
  { folder, plan, deployment }: PlannedProject,
  cluster: Cluster,
): Promise<() => Promise<void>> {
  const token = randomBytes(16).toString("hex");
  const { pid } = process;

  async function answer(request: IncomingMessage): Promise<CallAnswer> {
    if (!(Number(request.headers["content-length"]) <= maxCallBytes)) {
      throw new Error(`A call may be at most ${mebibytes(maxCallBytes)}.`);
    }
    const typed = (await json(request)) as TypedCall;
    const outcome = await cluster.call(readCall(plan, typed));
    return outcome.ok
      ? { type: "result", value: formatValue(outcome.value) }
      : { type: "error", message: `${typed.target} gave error ${outcome.error}` };
  }

  const server = createServer((request, response) => {
    const reply = (body: CallAnswer | { pid: number }) => response.end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${token}`) response.writeHead(403).end();
    else if (request.method === "GET") reply({ pid });
    else answer(request).then(reply, ({ message }) => reply({ type: "refused", message }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const removeFile = await writeControl(folder.root, { pid, deployment, port, token });
  return async () => {
    await removeFile();
    server.close().closeAllConnections();
  };
}
