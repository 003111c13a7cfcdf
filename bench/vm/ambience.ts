// The project beside this file, as `ambience build` makes it.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Keyring } from "@ambience/caplets";
import { ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { isProjectFile, loadProject } from "@ambience/manifest-model";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { type Image, launchQemu } from "./guest.ts";

const root = fileURLToPath(new URL("project", import.meta.url));

export async function ambienceImage(scratch: string): Promise<Image> {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(isProjectFile);
  const files = new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
  const { plan, diagnostics } = loadProject(files);
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  const projectKey = crypto.getRandomValues(new Uint8Array(32));
  const keyring = new Keyring(projectKey);
  const builder = await ImageBuilder.open();
  const request = { plan, files, projectKey, sim: false, outputDirectory: scratch };
  const built = await builder.build(request);
  const [image] = built.ok ? built.images : [];
  if (!image) throw new Error(built.diagnostics.map(formatDiagnostic).join("\n"));
  const { node, file, bytes } = image;

  return {
    bytes: bytes.image.length,
    async boot() {
      const qemu = launchQemu(file);
      const owner = new LiveOwner({
        plan,
        images: new Map([[node, bytes.image]]),
        ownerKey: (name) => keyring.ownerKey(name),
        send: (_node, message) => qemu.input.write(SerialLine.encode("owner", message)),
        onEvent: (event) => {
          if (event.type === "crashed") console.error(`${event.group} crashed: ${event.reason}`);
        },
      });
      const line = new SerialLine((_channel, message) => owner.receive(node, message));
      qemu.output.on("data", (received) => line.receive(received));
      const stop = () => {
        owner.close();
        return qemu.stop();
      };
      await owner.status(node).catch(async (error) => {
        await stop();
        throw error;
      });
      return {
        qemu,
        stop,
        async drive({ bytes, inFlight, whole }, batches) {
          const outcome = await owner.call({
            instance: "client",
            procedure: "drive",
            with: { bytes, in_flight: inFlight, whole, batches },
            withinMicros: 60_000_000,
          });
          if (!outcome.ok) throw new Error(`Ambience's client ended in ${outcome.error}.`);
          return Number(outcome.value);
        },
      };
    },
  };
}
