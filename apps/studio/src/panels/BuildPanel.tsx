import type { ImageSummary } from "@ambience/studio-api";
import { useRun } from "../run/state.ts";
import { showDialog } from "../shell/view.ts";
import { formatBytes, platformNamed, shortHash } from "../wording.ts";

function Images({ images }: { images: ImageSummary[] }) {
  const isLive = useRun(({ mode }) => mode === "live");
  return (
    <table aria-label="Images">
      <thead>
        <tr>
          {["Node", "Built for", "Size", "Image", "Last build"].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {images.map(({ node, platform, flash, identity, rebuilt }) => (
          <tr key={node}>
            <th scope="row">{node}</th>
            <td>{isLive ? platformNamed(platform)?.title : "the simulator"}</td>
            <td>{formatBytes(flash)}</td>
            <td>
              <code title={identity}>{shortHash(identity)}</code>
            </td>
            <td>{rebuilt ? <span className="rebuilt">rebuilt</span> : "unchanged"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function BuildPanel() {
  const build = useRun((state) => state.build);
  const images = useRun((state) => state.images);
  const steps = useRun((state) => state.steps);
  if (build.phase === "idle") return <p className="empty">Each node gets an image of its own.</p>;
  return (
    <div className="build">
      {build.phase === "stopped" && (
        <pre className={build.failed ? "danger" : ""}>{build.message}</pre>
      )}
      {build.phase === "built" && (
        <>
          <div className="tab-tools">
            <button
              type="button"
              className="button small"
              onClick={() => showDialog({ kind: "generated" })}
            >
              Generated C++
            </button>
          </div>
          <Images images={images} />
        </>
      )}
      <section aria-label="Steps of the build">
        <pre className="muted">{steps.toReversed().join("\n")}</pre>
      </section>
    </div>
  );
}
