import { assetMove, maxAssetBytes, saveRequest } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import type { History } from "../history/history.ts";
import { acceptBytes, bytesOf } from "../http/bytes.ts";
import { Assets } from "../project/assets.ts";
import type { Changes } from "../project/changes.ts";
import type { ProjectFolder } from "../project/folder.ts";
import { maxFileBytes } from "../project/limits.ts";

/** JSON spells a byte with at most six. */
const maxSaveBytes = 6 * maxFileBytes + 4096;

export async function editingRoutes(
  app: FastifyInstance,
  { folder, history, changes }: { folder: ProjectFolder; history: History; changes: Changes },
): Promise<void> {
  const assets = new Assets(folder.root, folder.admitFile);
  acceptBytes(app, maxAssetBytes);

  app.put("/api/file", { bodyLimit: maxSaveBytes }, async (request, reply) => {
    const save = saveRequest.parse(request.body);
    await history.beforeSave(save);
    const result = await folder.save(save);
    if (result.saved) await changes.announce(save.path);
    return reply.code(result.saved ? 200 : 409).send(result);
  });

  app.put<{ Params: { "*": string } }>("/api/assets/*", async (request, reply) => {
    await assets.add(request.params["*"], bytesOf(request));
    await changes.announce(request.params["*"]);
    return reply.code(204).send();
  });

  app.post("/api/asset-moves", async (request, reply) => {
    const { from, to } = assetMove.parse(request.body);
    if (to === null) await history.record({ onlyFor: from, atRisk: [from] });
    await assets.move(from, to);
    await changes.announce(to ?? from);
    return reply.code(204).send();
  });
}
