import type { Interface } from "@ambience/lidl-lang";
import { download } from "../controls/transfer.ts";
import { useProject } from "../project/project.ts";
import { complain } from "../shell/view.ts";

const languages = [
  ["TypeScript", "ts"],
  ["Python", "py"],
] as const;

async function downloadClient(instance: string, service: Interface, extension: "ts" | "py") {
  const { clientText } = await import("./client-text.ts");
  // Python cannot import a module with a hyphen in its name.
  const name = `${instance.replaceAll("-", "_")}_client.${extension}`;
  download(name, new Blob([clientText(service, extension)], { type: "text/plain" }));
}

/** Downloads what `ambience gen` writes, for one export. */
export function ClientLinks({ instance }: { instance: string }) {
  const provided = useProject(({ project: { plan } }) => {
    const service = plan?.instances.find(({ name }) => name === instance)?.service;
    return plan?.services.find(({ name }) => name === service)?.implements;
  });
  if (!provided) return null;
  return (
    <div className="row">
      <span className="caption">Download a client:</span>
      {languages.map(([language, extension]) => (
        <button
          key={extension}
          type="button"
          className="link"
          aria-label={`Download a ${language} client of ${instance}`}
          onClick={() => downloadClient(instance, provided, extension).catch(complain)}
        >
          {language}
        </button>
      ))}
    </div>
  );
}
