import {
  explain,
  formatToken,
  isGenuine,
  Keyring,
  mint,
  mintIdentity,
  narrow,
  parseToken,
  revocationIds,
  type Token,
  TokenError,
} from "@ambience/caplets";
import { LimitError, tokenLimits, type WrittenLimits } from "@ambience/manifest-model";
import { listRevoked, ProjectFolder, projectKey } from "@ambience/server/project";
import { findDeployment, type ProjectOptions, planProject } from "../arguments/project.ts";
import { readSecret } from "../arguments/secrets.ts";
import { ProjectFault } from "../exit.ts";
import { printTable } from "../output.ts";
import { revoke } from "../revoking.ts";

interface TokenOptions extends ProjectOptions, Omit<WrittenLimits, "node" | "address"> {
  fromNode?: string;
  fromAddress?: string;
  identity?: string;
  narrow?: string;
  explain?: string;
  revoke?: string;
}

export async function token(
  first: string | undefined,
  second: string | undefined,
  options: TokenOptions,
): Promise<void> {
  try {
    await dispatch(first, second, options);
  } catch (error) {
    throw error instanceof TokenError ? new Error(describe(error)) : error;
  }
}

async function dispatch(
  first: string | undefined,
  second: string | undefined,
  options: TokenOptions,
): Promise<void> {
  // Any other message about these words would quote the token.
  if ([first, second].some((word) => word && /^amb\d+\.[\w-]{40}/.test(word))) {
    throw new Error("Put --narrow, --explain or --revoke before a token.");
  }
  if ((options.narrow ?? options.explain ?? options.revoke) !== undefined && second !== undefined) {
    throw new Error("A token names its own instance. Give at most the project's folder.");
  }
  if (options.explain !== undefined) {
    return printExplanation(await readToken(options.explain), first, options);
  }
  if (options.revoke !== undefined) {
    return revoke(await rootOf(first, options), await readToken(options.revoke));
  }
  const made =
    options.narrow === undefined
      ? await minted(second === undefined ? "." : first, second ?? first, options)
      : await narrowed(await readToken(options.narrow), first, options);
  console.log(formatToken(made));
}

const readToken = async (given: string) => parseToken(await readSecret(given));

function writtenLimits({ fromNode, fromAddress, ...rest }: TokenOptions): WrittenLimits {
  return { ...rest, node: fromNode, address: fromAddress };
}

function describe(error: TokenError): string {
  const hint = error.hint === undefined ? [] : [`hint: ${error.hint}`];
  if (!(error instanceof LimitError)) return [error.message, ...hint].join("\n  ");
  const { part, message, excerpt } = error;
  const option = part === "node" || part === "address" ? `--from-${part}` : `--${part}`;
  const lines = [part === "instance" ? message : `${option}: ${message}`];
  if (excerpt) {
    const { text, start, end } = excerpt;
    const marks = " ".repeat(start) + "^".repeat(Math.max(end - start, 1));
    lines.push(text.replace(/[\s\p{Cc}]/gu, " "), marks);
  }
  return [...lines, ...hint].join("\n  ");
}

async function rootOf(dir: string | undefined, options: ProjectOptions): Promise<string> {
  const folder = await ProjectFolder.open(dir ?? ".");
  // A folder that is no project must not be given a key.
  await findDeployment(folder, options.deployment);
  return folder.root;
}

async function minted(
  dir: string | undefined,
  instance: string | undefined,
  options: TokenOptions,
): Promise<Token> {
  if (instance === undefined) {
    throw new Error("Say what it is for: ambience token [DIR] INSTANCE [--allow PROCEDURE]...");
  }
  const { plan } = await planProject(dir, options);
  const limits = tokenLimits(writtenLimits(options), { plan, instance });
  const keyring = new Keyring(await projectKey(await rootOf(dir, options)));
  return options.identity === undefined
    ? mint(keyring, instance, limits)
    : mintIdentity(keyring, instance, options.identity, limits);
}

async function narrowed(
  parent: Token,
  dir: string | undefined,
  options: TokenOptions,
): Promise<Token> {
  const { instance, effective } = explain(parent);
  const plan = dir === undefined ? undefined : (await planProject(dir, options)).plan;
  const target = plan && { plan, instance, inherited: effective.allow };
  const limits = tokenLimits(writtenLimits(options), target);
  const child = narrow(parent, limits);
  if ((limits.expires ?? 0) > (effective.expires ?? Number.POSITIVE_INFINITY)) {
    console.error("warning: it still expires with the token that it derives from, which is sooner");
  }
  return child;
}

async function printExplanation(given: Token, dir: string | undefined, options: ProjectOptions) {
  const root = dir === undefined ? undefined : await rootOf(dir, options);
  const { sentences, frames } = explain(given);
  console.log(`${sentences.join("\n")}\n`);
  printTable([
    ["FRAME", "ID", "LIMITS"],
    ...frames.map(({ revocation, phrases }, index) => [
      String(index + 1),
      revocation,
      phrases.join("; ") || "none",
    ]),
  ]);
  if (root === undefined) return;
  if (!isGenuine(new Keyring(await projectKey(root)), given)) {
    throw new ProjectFault("It was altered, or is from another project or an earlier key.");
  }
  const ids = revocationIds(given);
  const revoked = (await listRevoked(root)).find(({ id }) => ids.includes(id));
  if (revoked) throw new ProjectFault(`It is revoked, at frame ${ids.indexOf(revoked.id) + 1}.`);
  console.log("\nIt is from this project's key.");
}
