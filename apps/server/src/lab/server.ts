import { resolve } from "node:path";
import { labLimits as compilerLimits, ImageBuilder } from "@ambience/image-builder";
import { requireSandbox } from "@ambience/image-builder/sandbox";
import { readTls } from "@ambience/live-cluster";
import { isLoopback } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import { listen } from "../http/listen.ts";
import { ensurePageBuilt } from "../page-build.ts";
import { addressesOf } from "./addresses.ts";
import { buildLabApp } from "./app.ts";
import { lockDataFolder, makePrivateFolder } from "./disk/data-folder.ts";
import { Lab } from "./lab.ts";
import { type LabLimits, labLimits } from "./limits.ts";

export const defaultLabPort = 7421;

export interface LabOptions {
  /** Made if it is missing. */
  directory: string;
  /** Loopback by default. */
  host?: string;
  /** 0 picks a free one. */
  port?: number;
  /** The address that users are given, where that is not where it listens. */
  url?: URL;
  /** Files in PEM. */
  tls?: { certificate: string; key: string };
  behindProxy?: boolean;
  /** A Redis or Valkey address, for workers to share. */
  queue?: string;
  /** That this machine compiles at once. By default one for each core. */
  jobs?: number;
  limits?: Partial<LabLimits>;
  /** The built studio. By default it is built if it is stale. */
  pageDirectory?: string;
  onProgress?: (message: string) => void;
}

export interface RunningLab {
  /** Where it is reached. */
  addresses: [URL, ...URL[]];
  /** Set while the lab has no teacher. It voids those that earlier starts gave. */
  teacherSecret: string | undefined;
  lab: Lab;
  app: FastifyInstance;
  close(): Promise<void>;
}

/** Throws a `SetupError` if this machine has no working sandbox. */
export async function startLab(options: LabOptions): Promise<RunningLab> {
  const undo: (() => unknown)[] = [];
  const close = async () => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    return { ...(await start(options, (step) => undo.push(step))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function start(options: LabOptions, onClose: (step: () => unknown) => void) {
  const { host = "127.0.0.1", port = defaultLabPort, queue, onProgress } = options;
  const tls = options.tls && tlsOf(options.tls);
  await requireSandbox({ onProgress });
  const directory = resolve(options.directory);
  makePrivateFolder(directory);
  onClose(lockDataFolder(directory));

  const builder = await ImageBuilder.open({
    runner: "bubblewrap",
    limits: compilerLimits,
    queue,
    jobs: options.jobs,
    onNotice: onProgress,
    onProgress,
  });
  onClose(() => builder.close());
  const limits = { ...labLimits, ...options.limits };
  const lab = new Lab({ directory, builder, limits, publicUrl: options.url, warn: console.error });
  onClose(() => lab.db.close());

  const pageDirectory = options.pageDirectory ?? (await ensurePageBuilt(onProgress));
  const app = await buildLabApp(lab, { pageDirectory, tls, isBehindProxy: !!options.behindProxy });
  onClose(async () => {
    app.server.close().closeAllConnections();
    lab.connections.cut(() => true);
    await Promise.all([app.close(), lab.apps.closeAll(), lab.meshes.close()]);
  });
  await app.ready();
  await listen(app.server, host, port);

  const hasTeacher = lab.people.inClass(null).length > 0;
  if (!hasTeacher) lab.sessions.voidTeacherLinks();
  const teacherSecret = hasTeacher ? undefined : lab.sessions.newTeacherLink(null);
  const addresses: RunningLab["addresses"] = options.url
    ? [options.url]
    : addressesOf(app.server, tls ? "https" : "http");
  lab.address = addresses.find((each) => !isLoopback(each))?.href;
  return { addresses, teacherSecret, lab, app };
}

function tlsOf(paths: NonNullable<LabOptions["tls"]>) {
  try {
    return readTls(".", paths);
  } catch (error) {
    throw new Error(`The lab cannot start: ${(error as Error).message}.`);
  }
}
