import { existsSync, readdirSync, readFileSync } from "node:fs";
import { bytesByNode } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import {
  devicesIn,
  loadProject,
  loadScenario,
  manifestFiles,
  scenarioFiles,
  scenariosOf,
} from "@ambience/manifest-model";
import { runTrial } from "@ambience/wasm-node";
import { describe, expect, test } from "vitest";
import { imagesOf, readProject } from "../../kernel/test/support/projects.ts";

const root = new URL("..", import.meta.url);
const examples = readdirSync(root).filter((name) =>
  existsSync(new URL(`${name}/deployment.yaml`, root)),
);

describe.each(examples)("%s", (example) => {
  const folder = new URL(`${example}/`, root);
  const files = readProject(folder);

  const scenariosUnder = (deployment: string) => {
    const { plan, diagnostics } = loadProject(files, { deployment });
    const loaded = scenarioFiles(files).map((file) =>
      loadScenario(file, files.get(file), plan, deployment, files),
    );
    const problems = [diagnostics, ...loaded.map((each) => each.diagnostics)].flat();
    expect(problems.map(formatDiagnostic)).toEqual([]);
    return scenariosOf(loaded, "sim");
  };

  test("has a page with a title, a paragraph and links that lead somewhere", () => {
    const page = readFileSync(new URL("README.md", folder), "utf8");
    expect(page).toMatch(/^# .+\n\n[^\s#|]/);
    const links = [...page.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => path);
    expect(links.filter((path) => !existsSync(new URL(path, folder)))).toEqual([]);
  });

  test.each(manifestFiles(files))("passes its scenarios under %s", async (deployment) => {
    const scenarios = scenariosUnder(deployment);
    expect(scenarios).not.toEqual([]);
    const { plan } = loadProject(files, { deployment, devices: scenarios.flatMap(devicesIn) });
    const built = await imagesOf(files, { plan });
    const images = bytesByNode(built);
    for (const scenario of scenarios) {
      const { failure } = await runTrial(scenario, { plan, images, seed: 1 });
      expect(failure && formatDiagnostic(failure)).toBeUndefined();
    }
  });
});
