import { randomBytes } from "node:crypto";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { listen } from "../../http/listen.ts";
import { plainApp } from "../../http/plain-app.ts";
import type { ProjectFolder } from "../../project/index.ts";
import { withSaveLock } from "../../project/save-lock.ts";
import { Refusal } from "../../refusal.ts";
import { Hub, type HubOptions } from "../hub.ts";
import { makeHubFolder } from "../records/kept-file.ts";
import { controlFile, greetingPath, HubClient } from "./client.ts";
import { hubRoutes } from "./routes.ts";

export interface RunningHub {
  hub: Hub;
  close(): Promise<void>;
}

/** Becomes the project's hub, unless it has one. */
export async function startHub(folder: ProjectFolder, options: HubOptions): Promise<RunningHub> {
  const app = await plainApp();
  // A request that comes while the hub is opening waits for it.
  let onOpen = () => {};
  const opened = new Promise<void>((resolve) => {
    onOpen = resolve;
  });
  const release = await claim(folder.root, (request, response) =>
    opened.then(() => app.routing(request, response)),
  );
  try {
    const hub = await Hub.open(folder, options);
    await app.register(hubRoutes, { hub }).ready();
    onOpen();
    // The claim goes last, so that the next hub finds the files at rest.
    return { hub, close: () => hub.close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}

/** Answering on the port in `control.json` is what makes a process the hub. Gives what ends that. */
async function claim(root: string, serve: RequestListener): Promise<() => Promise<void>> {
  const token = randomBytes(16).toString("hex");
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) response.writeHead(403).end();
    else if (request.url === greetingPath) response.end(JSON.stringify({ root }));
    else serve(request, response);
  });
  const hangUp = () => server.close().closeAllConnections();
  const hubFolder = await makeHubFolder(root);
  const file = controlFile(hubFolder);
  await withSaveLock(hubFolder, async () => {
    const other = await HubClient.find(root);
    if (other) throw new Refusal(409, `This project has a hub already, in process ${other.pid}.`);
    await listen(server, "127.0.0.1", 0);
    const { port } = server.address() as AddressInfo;
    await file.write({ pid: process.pid, port, token }).catch((error) => {
      hangUp();
      throw error;
    });
  });
  return () => file.remove().finally(hangUp);
}
