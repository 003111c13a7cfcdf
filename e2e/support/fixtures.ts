import { test as base, expect } from "@playwright/test";
import { ServedProject, type Template } from "./project.ts";
import { Studio } from "./studio.ts";

interface Fixtures {
  /** What the project starts as. Change it with `test.use`. */
  template: Template;
  project: ServedProject;
  /** Not open yet, so that a test can first prepare the files and the page. */
  studio: Studio;
}

export const test = base.extend<Fixtures>({
  template: ["greenhouse", { option: true }],

  project: async ({ template }, use) => {
    const project = await ServedProject.create(template);
    try {
      await project.serve();
      await use(project);
    } finally {
      await project.remove();
    }
  },

  // Every test also checks that no page throws, breaks its content policy or reaches outside.
  studio: async ({ page, context, project }, use) => {
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack ?? fault.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(project.url)) faults.push(`asked for ${url}`);
    });
    await use(new Studio(page, project.url));
    expect(faults).toEqual([]);
  },
});

export { expect };
