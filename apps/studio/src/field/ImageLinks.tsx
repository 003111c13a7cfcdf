import { imageAddress } from "./requests.ts";

const formats = { hex: ".hex", bin: ".bin", elf: "" };

/** A board's image in a release, to flash by hand. */
export function ImageLinks({ release, node }: { release: number; node: string }) {
  return (
    <span className="row" title="The image holds its node's keys">
      {Object.entries(formats).map(([extension, suffix]) => (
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
