import { imageFormats } from "../flash/image-formats.ts";
import { imageAddress } from "./requests.ts";

/** A board's image in a release, to flash by hand. */
export function ImageLinks({ release, node }: { release: number; node: string }) {
  return (
    <span className="row" title="The image holds its node's keys">
      {imageFormats.map(([extension, suffix]) => (
        <a
          key={extension}
          className="button small"
          aria-label={`${extension.toUpperCase()} of ${node} in release ${release}`}
          href={imageAddress(release, node + suffix)}
          download={`${node}.${extension}`}
        >
          {extension.toUpperCase()}
        </a>
      ))}
    </span>
  );
}
