import { download } from "../controls/transfer.ts";
import { notify } from "../shell/view.ts";
import { askObserver } from "./asking.ts";

const fileName = "ambience-trace.json";

export async function exportTrace(): Promise<void> {
  const trace = await askObserver("perfetto", undefined);
  if (trace === undefined) return notify("Nothing is running, so there is no trace to export.");
  download(fileName, new Blob([trace], { type: "application/json" }));
  notify(`Open ${fileName} at ui.perfetto.dev.`);
}
