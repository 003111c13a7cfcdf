import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { AccessPanel } from "../access/AccessPanel.tsx";
import { CallPanel } from "../call/CallPanel.tsx";
import { Canvas } from "../canvas/Canvas.tsx";
import { DragGhost } from "../canvas/dragging/DragGhost.tsx";
import { Palette } from "../canvas/Palette.tsx";
import { EditorPane } from "../editor/EditorPane.tsx";
import { FileTree } from "../files/FileTree.tsx";
import { FlashDialog } from "../flash/FlashDialog.tsx";
import { PortAlerts } from "../flash/PortAlerts.tsx";
import { Inspector } from "../inspector/Inspector.tsx";
import { EnergyPanel } from "../observe/EnergyPanel.tsx";
import { LogsPanel } from "../observe/LogsPanel.tsx";
import { MetricsPanel } from "../observe/MetricsPanel.tsx";
import { PlotsPanel } from "../observe/PlotsPanel.tsx";
import { PacketsPanel } from "../observe/packets/PacketsPanel.tsx";
import { TimelinePanel } from "../observe/timeline/TimelinePanel.tsx";
import { BuildPanel } from "../panels/BuildPanel.tsx";
import { ProblemCount, ProblemsPanel } from "../panels/ProblemsPanel.tsx";
import { isReadOnly } from "../project/project.ts";
import { Stage } from "../run/controls/Stage.tsx";
import { FailedCount, TestsPanel } from "../scenarios/TestsPanel.tsx";
import { StatusBar } from "./bars/StatusBar.tsx";
import { TopBar } from "./bars/TopBar.tsx";
import { Dialogs } from "./Dialogs.tsx";
import { Notice, OfflineAlert, SaveAlerts } from "./Notices.tsx";
import { Pane, PaneTabs } from "./Pane.tsx";

const filePanels = { Files: <FileTree /> };
const leftPanels = { Palette: <Palette />, ...filePanels };
const bottomPanels = {
  Logs: <LogsPanel />,
  Timeline: <TimelinePanel />,
  Packets: <PacketsPanel />,
  Plots: <PlotsPanel />,
  Energy: <EnergyPanel />,
  Metrics: <MetricsPanel />,
  Access: <AccessPanel />,
  Tests: <TestsPanel />,
  Problems: <ProblemsPanel />,
  Build: <BuildPanel />,
};
const bottomBadges = { Tests: <FailedCount />, Problems: <ProblemCount /> };
const rightPanels = { Call: <CallPanel />, Inspector: <Inspector /> };

interface SplitProps {
  id: string;
  orientation: "horizontal" | "vertical";
  children: ReactNode;
}

/** Panels whose sizes the browser remembers. */
function Split({ id, ...rest }: SplitProps) {
  const saved = useDefaultLayout({ id: `ambience-1-${id}`, onlySaveAfterUserInteractions: true });
  return (
    <Group defaultLayout={saved.defaultLayout} onLayoutChanged={saved.onLayoutChanged} {...rest} />
  );
}

/** What a lab adds to the studio. */
export interface LabParts {
  tools: ReactNode;
  alerts: ReactNode;
  lesson?: ReactNode;
}

export function App({ tools, alerts = <OfflineAlert />, lesson }: Partial<LabParts>) {
  return (
    <div className="app" data-read-only={isReadOnly() || undefined}>
      <TopBar>{tools}</TopBar>
      <div className="alerts">
        {alerts}
        <SaveAlerts />
        <PortAlerts />
      </div>
      <main>
        <Split id={lesson ? "lesson-columns" : "columns"} orientation="horizontal">
          <Pane
            name="left"
            defaultSize={lesson ? 168 : 192}
            minSize={140}
            groupResizeBehavior="preserve-pixel-size"
          >
            <PaneTabs pane="left" panels={isReadOnly() ? filePanels : leftPanels} />
          </Pane>
          <Separator className="splitter" aria-label="Width of the palette" />
          <Panel id="middle" minSize={280}>
            <Split id="middle" orientation="vertical">
              <Panel id="canvas" minSize={140}>
                <Stage>
                  <Canvas />
                </Stage>
              </Panel>
              <Separator className="splitter" aria-label="Height of the canvas" />
              <Pane name="bottom" defaultSize="32%" minSize={90}>
                <PaneTabs pane="bottom" panels={bottomPanels} badges={bottomBadges} />
              </Pane>
            </Split>
          </Panel>
          <Separator className="splitter" aria-label="Width of the editor" />
          <Pane name="right" defaultSize={lesson ? "28%" : "30%"} minSize={280}>
            <Split id="right" orientation="vertical">
              <Panel id="editor" minSize={140}>
                <EditorPane />
              </Panel>
              <Separator className="splitter" aria-label="Height of the editor" />
              <Panel id="forms" defaultSize="42%" minSize={36}>
                <PaneTabs pane="right" panels={rightPanels} />
              </Panel>
            </Split>
          </Pane>
          {lesson && (
            <>
              <Separator className="splitter" aria-label="Width of the lesson" />
              <Panel id="lesson" defaultSize="21%" minSize={200}>
                {lesson}
              </Panel>
            </>
          )}
        </Split>
      </main>
      <StatusBar />
      <Notice />
      <Dialogs />
      <FlashDialog />
      <DragGhost />
    </div>
  );
}
