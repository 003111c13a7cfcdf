import "./no-eval.ts";
import "./styles/index.css";
import { messageOf } from "@ambience/basics";
import { createRoot } from "react-dom/client";
import { announceOutcomes } from "./field/deploying.ts";
import { canDeploy, followField } from "./field/state.ts";
import { watchFlashedInterfaces } from "./flash/flashed-interfaces.ts";
import { keepCheckingBoards } from "./flash/freshness.ts";
import { rememberBoards } from "./flash/known-boards.ts";
import { Home } from "./home/Home.tsx";
import { JoinPage } from "./join/JoinPage.tsx";
import { join } from "./join/member.ts";
import { followProblems } from "./project/problems.ts";
import { isReadOnly, openProject, useProject } from "./project/project.ts";
import { keepRunning } from "./run/control.ts";
import { App } from "./shell/App.tsx";
import { deploymentInAddress, followDeployment } from "./shell/address.ts";
import { Breakdown } from "./shell/Breakdown.tsx";
import { listenToKeys } from "./shell/commands/keys.ts";
import { takePlace } from "./shell/take-place.ts";
import { followTheme } from "./shell/theme.ts";

const root = createRoot(document.getElementById("root") ?? document.body, {
  onUncaughtError: showBreakdown,
});

function showBreakdown(error: unknown): void {
  reportError(error);
  root.render(<Breakdown message={messageOf(error)} />);
}

async function showProject(): Promise<void> {
  const snapshot = await openProject(deploymentInAddress());
  const lab = snapshot.isInLab && (await (await import("./lab/project/parts.tsx")).loadLabParts());
  const { name } = useProject.getState();
  document.title = `${name} · Ambience Studio`;
  followDeployment();
  followProblems();
  rememberBoards();
  takePlace(snapshot);
  keepRunning();
  if (!isReadOnly()) keepCheckingBoards();
  if (!isReadOnly()) watchFlashedInterfaces();
  if (canDeploy()) followField();
  announceOutcomes();
  listenToKeys();
  root.render(<App {...lab} />);
}

async function showLab(): Promise<void> {
  const { LabPage } = await import("./lab/LabPage.tsx");
  root.render(<LabPage />);
}

async function joinByLink(): Promise<void> {
  root.render(<JoinPage />);
  // Another link differs only after the `#`, which loads no page.
  addEventListener("hashchange", () => location.reload());
  await join(location.hash.slice(1));
}

async function showPage(): Promise<void> {
  // A browser that blocks site data throws here.
  followTheme();
  if (location.pathname === "/home") root.render(<Home />);
  else if (location.pathname === "/lab") await showLab();
  else if (location.pathname === "/join") await joinByLink();
  else await showProject();
}

// A file that is dropped beside its target would take the page's place.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
showPage().catch(showBreakdown);
