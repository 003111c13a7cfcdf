// Any picture that the browser can read becomes a file of the project, as the camera's frame.

import { messageOf } from "@ambience/basics";
import { formatPicture, frameSize, maxPictures, type Picture } from "@ambience/manifest-model";
import { type Asset, assetTypeOf } from "@ambience/studio-api";
import { pickFiles } from "../controls/transfer.ts";
import { readAsset } from "../files/assets.ts";
import { documents, isReadOnly, useProject } from "../project/project.ts";
import { complain, notify } from "../shell/view.ts";
import { setInput } from "./inputs.ts";

const maxFileMebibytes = 32;

async function frameOf(file: File): Promise<Picture> {
  if (file.size > maxFileMebibytes << 20) throw new Error(`it is over ${maxFileMebibytes} MiB`);
  const image = await createImageBitmap(file).catch(() => {
    throw new Error("the browser cannot read it as a picture");
  });
  const { width, height } = frameSize;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new Error("the browser cannot draw it");
  const scale = Math.max(width / image.width, height / image.height);
  const [wide, high] = [image.width * scale, image.height * scale];
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, (width - wide) / 2, (height - high) / 2, wide, high);
  image.close();
  const { data } = context.getImageData(0, 0, width, height);
  const pixels = new Uint8Array(width * height).map((_, at) => {
    const [red = 0, green = 0, blue = 0] = data.subarray(4 * at);
    return Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
  });
  return { width, height, pixels };
}

function stemOf(fileName: string): string {
  const words = fileName.replace(/\.\w+$/, "").match(/[\p{L}\p{N}_]+/gu) ?? ["picture"];
  return words.join("-").slice(0, 40);
}

function freePath(fileName: string): string {
  const taken = [...useProject.getState().files.keys()]
    .filter((path) => /^pictures\/.*\.pgm$/.test(path))
    // Some file systems ignore case.
    .map((path) => path.toLowerCase());
  if (taken.length >= maxPictures) throw new Error(`a project has at most ${maxPictures} pictures`);
  for (let copy = 1; ; copy++) {
    const path = `pictures/${stemOf(fileName)}${copy > 1 ? `-${copy}` : ""}.pgm`;
    if (!taken.includes(path.toLowerCase())) return path;
  }
}

/** The camera is turned to the last of them. */
async function addPictures(files: File[], camera: string): Promise<void> {
  let last: string | undefined;
  for (const file of files) {
    try {
      const text = formatPicture(await frameOf(file));
      last = freePath(file.name);
      documents.edit(`add ${last}`, [[last, text]]);
    } catch (error) {
      notify(`${file.name} was not added: ${messageOf(error)}.`);
    }
  }
  if (last) setInput(camera, last);
}

export async function choosePictures(camera: string): Promise<void> {
  await addPictures(await pickFiles({ accept: "image/*", multiple: true }), camera);
}

export const nameOf = (view: string) => view.replace(/^pictures\//, "");

/** Photos in `pictures/` that are not among the camera's `views` until they are converted. */
export function photosBeside(views: string[], assets: readonly Asset[]): string[] {
  if (isReadOnly()) return [];
  return assets
    .map(({ path }) => path)
    .filter(
      (path) => path.startsWith("pictures/") && /^image\/(?!svg)/.test(assetTypeOf(path) ?? ""),
    )
    .filter((path) => !views.includes(`pictures/${stemOf(nameOf(path))}.pgm`));
}

export function lookAt(camera: string, viewOrPhoto: string): void {
  if (assetTypeOf(viewOrPhoto)) {
    readAsset(viewOrPhoto)
      .then((content) => addPictures([new File([content], nameOf(viewOrPhoto))], camera))
      .catch(complain);
  } else {
    setInput(camera, viewOrPhoto);
  }
}
