// The project beside this file, as `ambience build` makes it.

import { Keyring } from "@ambience/caplets";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { buildProject, readProject } from "../harness/project.ts";
import { type Image, launchQemu } from "./guest.ts";

export async function ambienceImage(outputDirectory: string): Promise<Image> {
  const projectKey = crypto.getRandomValues(new Uint8Array(32));
  const keyring = new Keyring(projectKey);
  const files = await readProject("bench/vm/project");
  const { plan, built } = await buildProject(files, { projectKey, sim: false, outputDirectory });
  const [image] = built;
  if (!image) throw new Error("The project has no node.");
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
