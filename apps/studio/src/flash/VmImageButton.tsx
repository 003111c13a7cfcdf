import { Download } from "lucide-react";
import { download } from "../controls/transfer.ts";
import { useNoticedAction } from "../controls/use-action.ts";
import { buildForBoards } from "../run/builds.ts";
import { fetchImage } from "../server.ts";
import { notify } from "../shell/view.ts";

async function downloadImage(node: string): Promise<void> {
  const [image] = await buildForBoards([node]);
  if (!image) return;
  download(`${node}.elf`, new Blob([await fetchImage(image.sha256)]));
  notify(`${node}.elf holds the keys of ${node}. Whoever has the file can act as it.`);
}

/** A VM is not flashed: a hypervisor boots its file. */
export function VmImageButton({ node }: { node: string }) {
  const { isBusy, act } = useNoticedAction();
  return (
    <button
      type="button"
      className="button small"
      aria-label={`Download ${node}`}
      title="Build the ELF that a hypervisor boots. The command ambience build also makes an ISO."
      disabled={isBusy}
      onClick={() => act(() => downloadImage(node))}
    >
      <Download size={13} aria-hidden />
      {isBusy ? "Building" : "Download"}
    </button>
  );
}
