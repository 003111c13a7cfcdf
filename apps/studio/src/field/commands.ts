import type { Command } from "../shell/commands/commands.ts";
import { showDeploying } from "./deploying.ts";
import { canDeploy, useField } from "./state.ts";

export function fieldCommands(): Command[] {
  if (!canDeploy()) return [];
  const { releases, rollout } = useField.getState().field;
  return [
    { title: "Deploy to the field…", run: () => showDeploying() },
    { title: "Enrol a host…", run: () => showDeploying("Hosts") },
    {
      title: "Show the last rollout…",
      enabled: rollout !== undefined,
      run: () => showDeploying("Rollout"),
    },
    {
      title: "Show the releases…",
      enabled: releases.length > 0,
      run: () => showDeploying("Releases"),
    },
  ];
}
