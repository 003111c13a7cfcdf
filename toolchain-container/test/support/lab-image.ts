import { buildArguments, type ContainerEngine, ensureToolchainImage } from "../../src/container.ts";
import { runSetupCommand } from "../../src/programs.ts";

/** As `docker compose build` does, but on the layers of the toolchain's image, and with its base. */
export async function buildLabImage(tag: string): Promise<ContainerEngine> {
  const { engine } = await ensureToolchainImage();
  const args = buildArguments("lab", tag);
  await runSetupCommand({ purpose: "build the lab's image", program: engine.program, args });
  return engine;
}
