import {
  formatToken,
  isGenuine,
  Keyring,
  mint,
  mintIdentity,
  parseToken,
  revocationIds,
} from "@ambience/caplets";
import { tokenLimits } from "@ambience/manifest-model";
import {
  mintRequest,
  type TokenCheck,
  type TokenMessage,
  tokenMessage,
} from "@ambience/studio-api";
import type { FastifyInstance, FastifyRequest } from "fastify";
import {
  checkProject,
  listRevoked,
  type ProjectFolder,
  projectKey,
  revokeToken,
} from "../project/index.ts";
import { Refusal } from "../refusal.ts";

const tokenIn = ({ body }: FastifyRequest) => parseToken(tokenMessage.parse(body).token);

/** All that takes the project's key, which never goes to a tab. */
export async function tokenRoutes(
  app: FastifyInstance,
  { folder, deployment, tenant }: { folder: ProjectFolder; deployment: string; tenant?: string },
): Promise<void> {
  // Read each time, as the command line may have rotated it.
  const keyring = async () => new Keyring(await projectKey(folder.root));

  app.post("/api/tokens", async ({ body }): Promise<TokenMessage> => {
    const { instance, identity, limits: written, ...asked } = mintRequest.parse(body);
    const { plan } = await checkProject(folder, asked.deployment ?? deployment, undefined, tenant);
    if (!plan) throw new Refusal(400, "The saved project has errors. Mend them first.");
    const limits = tokenLimits(written, { plan, instance });
    const token =
      identity === undefined
        ? mint(await keyring(), instance, limits)
        : mintIdentity(await keyring(), instance, identity, limits);
    return { token: formatToken(token) };
  });

  app.post("/api/tokens/check", async (request): Promise<TokenCheck> => {
    const token = tokenIn(request);
    const ids = revocationIds(token);
    return {
      isGenuine: isGenuine(await keyring(), token),
      isRevoked: (await listRevoked(folder.root)).some(({ id }) => ids.includes(id)),
      now: Date.now(),
    };
  });

  app.post("/api/tokens/revoke", (request) => revokeToken(folder.root, tokenIn(request)));
}
