import type { Token } from "@ambience/caplets";
import { HubClient, isDeployed } from "@ambience/server/hub";
import { revokeToken } from "@ambience/server/project";
import { findRunning, pushRevoked } from "./control/client.ts";
import { ProjectFault } from "./exit.ts";

/** Lists the token as revoked, and returns once a running cluster's nodes have answered. */
export async function revoke(root: string, token: Token): Promise<void> {
  const { id, instance } = await revokeToken(root, token);
  console.log(`Revoked ${id}: this token for ${instance}, and all that derive from it.`);
  const problems = [...(await tellRunning(root, instance)), ...(await tellField(root))];
  if (problems.length > 0) throw new ProjectFault(problems.join("\n"));
}

/** These two give what went wrong. */
async function tellRunning(root: string, instance: string): Promise<string[]> {
  const running = await findRunning(root);
  if (!running) {
    console.log("A studio that is live tells its nodes now. Others hear when they next connect.");
    return [];
  }
  const receipts = await pushRevoked(running, instance);
  for (const { node, outcome } of receipts) {
    if (outcome === "kept") console.log(`Node ${node} refuses it.`);
  }
  return receipts.flatMap(({ node, outcome }) => {
    if (outcome === "kept") return [];
    return outcome === "full"
      ? `Node ${node} has no room for it, and still takes it. \`ambience keys rotate\` ends every token.`
      : `Node ${node} did not answer, and takes it until it next connects or boots.`;
  });
}

async function tellField(root: string): Promise<string[]> {
  if (!(await isDeployed(root))) return [];
  const hub = await HubClient.find(root);
  if (!hub) return ["No hub is running, so the field takes the token until `ambience hub` starts."];
  const { untold } = await hub.ask<{ untold: string[] }>("POST", "/api/field/revoked", {});
  if (untold.length === 0) console.log("Every agent has the list, and passes it to its nodes.");
  return untold.map(
    (id) => `The agent ${id} has not heard. Until it does, its nodes take the token.`,
  );
}
