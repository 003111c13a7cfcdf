import { assetTypeOf } from "@ambience/studio-api";
import { Download } from "lucide-react";
import { formatBytes } from "../wording.ts";
import { assetUrl, useAsset } from "./assets.ts";
import { nameOf } from "./paths.ts";

export function AssetView({ path }: { path: string }) {
  const asset = useAsset(path);
  if (!asset) return <p className="empty">{path} is no longer there.</p>;
  const url = assetUrl(asset);
  return (
    <div className="asset">
      {assetTypeOf(path)?.startsWith("image/") && <img src={url} alt={nameOf(path)} />}
      <p className="muted">
        {nameOf(path)} · {formatBytes(asset.size)}
      </p>
      <a className="button small" href={url} download={nameOf(path)}>
        <Download size={12} />
        Download
      </a>
    </div>
  );
}
