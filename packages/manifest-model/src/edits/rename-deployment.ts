import { parseYaml, YamlError } from "../yaml/parse.ts";
import { findEntry } from "../yaml/tree.ts";

const spellings = (file: string) => [
  file,
  file.replace(/\.yaml$/, ""),
  file.replace(/^deployment-|\.yaml$/g, ""),
];

/** A scenario that follows a manifest to its new file. A broken one is left alone. */
export function withDeploymentRenamed(scenario: string, from: string, to: string): string {
  try {
    const root = parseYaml(scenario);
    const itemsOf = (key: string) => {
      const list = findEntry(root, key)?.value;
      return list?.kind === "list" ? list.items : [];
    };
    const rollouts = itemsOf("steps").flatMap((step) => findEntry(step, "rollout")?.value ?? []);
    const mentions = [...itemsOf("deployments"), ...rollouts].sort((a, b) => a.start - b.start);
    return mentions.reduceRight((text, item) => {
      const name = item.kind === "scalar" && spellings(to)[spellings(from).indexOf(item.text)];
      if (!name) return text;
      const written = /^\w[\w.-]*$/.test(name) ? name : JSON.stringify(name);
      return text.slice(0, item.start) + written + text.slice(item.end);
    }, scenario);
  } catch (error) {
    if (error instanceof YamlError) return scenario;
    throw error;
  }
}
