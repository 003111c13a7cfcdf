import { platformNamed } from "@ambience/manifest-model";
import type { ImageSummary, PartSize } from "@ambience/studio-api";
import { TableHead } from "../controls/TableHead.tsx";
import { browseGenerated } from "../editor/references/ReferenceList.tsx";
import { isReadOnly } from "../project/project.ts";
import { useRun } from "../run/state.ts";
import { formatBytes, shortHash } from "../wording.ts";

const headings = ["Node", "Built for", "Flash", "RAM", "With heap", "Image", "Last build"];

function Images({ images }: { images: ImageSummary[] }) {
  const isLive = useRun(({ mode }) => mode === "live");
  // A board that has been built for flashing has real sizes beside its simulation's.
  const boardImages = useRun((state) => state.boardImages);
  return (
    <table aria-label="Images">
      <TableHead headings={headings} />
      {images.map((image) => {
        const real = isLive ? undefined : boardImages.get(image.node);
        return [
          <ImageRows key={image.node} image={image} isReal={isLive} />,
          real && <ImageRows key="real" image={real} isReal />,
        ];
      })}
    </table>
  );
}

function ImageRows({ image, isReal }: { image: ImageSummary; isReal: boolean }) {
  const { node, platform, flash, ram, kernel, groups, updates, identity, rebuilt } = image;
  return (
    <tbody>
      <tr>
        <th scope="row">{node}</th>
        <td>{isReal ? platformNamed(platform)?.title : "the simulator"}</td>
        <td>{formatBytes(flash)}</td>
        <td>{formatBytes(ram)}</td>
        <td />
        <td>
          <code title={identity}>{shortHash(identity)}</code>
        </td>
        <td>{rebuilt ? <span className="rebuilt">rebuilt</span> : "unchanged"}</td>
      </tr>
      <PartRow title="kernel" size={kernel} />
      {groups.map((group) => (
        <PartRow key={group.name} title={`group ${group.name}`} size={group} />
      ))}
      {updates && <UpdateRows {...updates} />}
    </tbody>
  );
}

function UpdateRows(sizes: NonNullable<ImageSummary["updates"]>) {
  const { loader, record, updater, slot, secondSlot } = sizes;
  const rows = [
    ["updater", updater, "Part of the kernel"],
    ["boot loader", loader + record, "Beside the image, with its record"],
    ["second slot", secondSlot, `Leaves an image at most ${formatBytes(slot)}`],
  ] as const;
  return rows.map(([title, flash, remark]) => (
    <tr key={title} className="part">
      <th scope="row" colSpan={2}>
        {title}
      </th>
      <td>{formatBytes(flash)}</td>
      <td colSpan={4}>{remark}</td>
    </tr>
  ));
}

function PartRow({ title, size }: { title: string; size: PartSize }) {
  return (
    <tr className="part">
      <th scope="row" colSpan={2}>
        {title}
      </th>
      <td>{formatBytes(size.flash)}</td>
      <td>{formatBytes(size.ram)}</td>
      <td colSpan={3}>{formatBytes(size.memory)}</td>
    </tr>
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
          <Images images={images} />
          {!isReadOnly() && (
            <div>
              <button type="button" className="button small" onClick={browseGenerated}>
                Generated C++
              </button>
            </div>
          )}
        </>
      )}
      <section aria-label="Steps of the build">
        <pre className="muted">{steps.toReversed().join("\n")}</pre>
      </section>
    </div>
  );
}
