import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, runSetupCommand } from "./programs.ts";
import { toolchainId } from "./recipe.ts";
import { recipeDirectory, SetupError, type SetupOptions, shortHash } from "./setup.ts";
import { sysrootsFolder } from "./targets.ts";

const answerTimeoutMs = 20_000;

export interface ContainerEngine {
  program: string;
  /** By what it says of itself, since `docker` may be Podman under another name. */
  kind: "docker" | "podman";
  /** Whether the container's root is the calling user. */
  rootless: boolean;
}

export interface ToolchainImage {
  engine: ContainerEngine;
  tag: string;
  /** The toolchain's prefix inside the image. */
  prefix: string;
}

export const engineAdvice =
  "Install Docker or Podman, and start it so that `docker info` or `podman info` works.";

/** What a command prints, or nothing if it fails. */
async function ask(program: string, ...args: string[]): Promise<string | undefined> {
  const answer = promisify(execFile)(program, args, { timeout: answerTimeoutMs });
  return answer.then(({ stdout }) => stdout).catch(() => undefined);
}

/** The first engine that answers: a client alone is not enough. */
export async function findContainerEngine(): Promise<ContainerEngine | undefined> {
  const chosen = process.env.AMBIENCE_CONTAINER_ENGINE;
  for (const name of chosen ? [chosen] : ["docker", "podman"]) {
    const program = findProgram(name);
    const info = program && (await ask(program, "info"));
    if (!program || !info) continue;
    const kind = info.includes("buildahVersion") ? "podman" : "docker";
    return { program, kind, rootless: /^\s*rootless(: true)?$/m.test(info) };
  }
  return undefined;
}

function imageTag(): string {
  const dockerfile = readFileSync(join(recipeDirectory, "Dockerfile"), "utf8");
  const base = process.env.AMBIENCE_BASE_IMAGE ?? "";
  return `localhost/ambience-toolchain:${shortHash([toolchainId(), dockerfile, base])}`;
}

export async function hasImage({ program }: ContainerEngine): Promise<boolean> {
  return (await ask(program, "image", "inspect", imageTag())) !== undefined;
}

/** The engine's arguments that build one stage of the Dockerfile, on this machine's base and certificates. */
export function buildArguments(stage: string, tag: string, ...variables: string[]): string[] {
  const { AMBIENCE_BASE_IMAGE, SSL_CERT_FILE } = process.env;
  return [
    ...["build", "--network", "host", "--target", stage, "--tag", tag],
    ...variables.flatMap((variable) => ["--build-arg", variable]),
    ...(process.arch === "x64" ? [] : ["--platform", "linux/amd64"]),
    ...(AMBIENCE_BASE_IMAGE ? ["--build-arg", `BASE=${AMBIENCE_BASE_IMAGE}`] : []),
    ...(SSL_CERT_FILE ? ["--secret", `id=ca,src=${SSL_CERT_FILE}`] : []),
    ...["--file", join(recipeDirectory, "Dockerfile"), join(recipeDirectory, "..")],
  ];
}

/** Builds the Dockerfile, unless that is done. The engine tags an image only once it is whole. */
export async function ensureToolchainImage(options: SetupOptions = {}): Promise<ToolchainImage> {
  const engine = await findContainerEngine();
  if (!engine) {
    const chosen = process.env.AMBIENCE_CONTAINER_ENGINE;
    throw new SetupError(
      chosen
        ? `AMBIENCE_CONTAINER_ENGINE names ${chosen}, but \`${chosen} info\` does not work.`
        : `No container engine answers. ${engineAdvice}`,
    );
  }
  const tag = imageTag();
  if (!(await hasImage(engine))) {
    options.onProgress?.(`Building the toolchain's image with ${engine.kind}`);
    await runSetupCommand({
      purpose: "build the toolchain's image",
      program: engine.program,
      args: buildArguments("toolchain", tag, `SYSROOTS=${sysrootsFolder}`),
      onLine: options.onProgress,
    });
  }
  return { engine, tag, prefix: "/opt/toolchain" };
}
