import { assetTypeOf, type FileChange, type ProjectSnapshot } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import { sendOrHangUp } from "../http/sockets.ts";
import { Assets } from "../project/assets.ts";
import type { Changes } from "../project/changes.ts";
import { revisionOf } from "../project/disk.ts";
import type { ProjectFolder } from "../project/folder.ts";
import type { Tenancy } from "../tenancy.ts";

interface ReadingOptions {
  folder: ProjectFolder;
  deployment: string;
  changes: Changes;
  lab: Tenancy | undefined;
}

export async function readingRoutes(
  app: FastifyInstance,
  { folder, deployment, changes, lab }: ReadingOptions,
): Promise<void> {
  const { root, name } = folder;
  const isReadOnly = lab?.isReadOnly || undefined;
  // A reader on the owner's computer must not be shown the owner's unsent edits.
  const id = lab && !isReadOnly ? lab.id : revisionOf(root);

  app.get("/api/project", async (): Promise<ProjectSnapshot> => {
    const { files, assets, unreadable } = await folder.read();
    const inLab = lab && { isInLab: true as const, isReadOnly, seat: lab.seatTerms()?.seat };
    return { name, id, deployment, files, assets, unreadable, ...inLab };
  });

  app.get("/api/changes", { websocket: true }, (socket) => {
    const send = (change: FileChange) => sendOrHangUp(socket, change);
    changes.listeners.add(send);
    socket.on("close", () => changes.listeners.delete(send));
  });

  app.get<{ Params: { "*": string } }>("/api/assets/*", async ({ params }, reply) => {
    const bytes = await new Assets(root).read(params["*"]);
    // An SVG may hold scripts, which must never run as the studio's own.
    return reply
      .header("content-security-policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
      .header("content-disposition", "attachment")
      .header("content-type", assetTypeOf(params["*"]))
      .send(bytes);
  });

  app.get("/api/export", async (_request, reply) => {
    const { zipProject } = await import("../project/zip.ts");
    return reply.type("application/zip").send(await zipProject(folder));
  });
}
