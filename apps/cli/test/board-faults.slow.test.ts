import { cp } from "node:fs/promises";
import { expect, test } from "vitest";
import { edit, scratchFolder } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { succeeds } from "./support/command.ts";

const project = new URL("../../../kernel/test/board/project", import.meta.url);

test.each(["nrf52840-mdk", "stm32f746-nucleo"])(
  "a live scenario finds a group's faults contained on a %s",
  async (platform) => {
    const root = await scratchFolder();
    await cp(project, root, { recursive: true });
    await edit(root, "deployment.yaml", "microbit-v2", platform);
    expect(await succeeds(root, "test", "--on", "live")).toContain("1 passed, 0 failed (live)");
  },
);
