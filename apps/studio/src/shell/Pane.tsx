import { type ReactNode, useEffect } from "react";
import { Panel, type PanelProps, usePanelRef } from "react-resizable-panels";
import { Tabs } from "../controls/Tabs.tsx";
import { type PaneName, showPane, type TabName, usePanes, useTabs } from "./panes.ts";

/** A panel that is put away by a command, or by dragging its edge shut. */
export function Pane({ name, children, ...rest }: PanelProps & { name: PaneName }) {
  const panel = usePanelRef();
  const isShown = usePanes((state) => state[name]);
  useEffect(
    () =>
      usePanes.subscribe((state, before) => {
        if (state[name] !== before[name]) panel.current?.[state[name] ? "expand" : "collapse"]();
      }),
    [name, panel],
  );
  return (
    <Panel
      id={name}
      panelRef={panel}
      collapsible
      onResize={({ inPixels }) => showPane(name, inPixels > 0)}
      {...rest}
    >
      <div className="pane" inert={!isShown}>
        {children}
      </div>
    </Panel>
  );
}

interface TabsProps<Name extends PaneName> {
  pane: Name;
  panels: Partial<Record<TabName<Name>, ReactNode>>;
  badges?: Partial<Record<TabName<Name>, ReactNode>>;
}

export function PaneTabs<Name extends PaneName>({ pane, panels, badges }: TabsProps<Name>) {
  const chosen: string = useTabs((state) => state[pane]);
  const [first = chosen] = Object.keys(panels);
  return (
    <Tabs<string>
      active={chosen in panels ? chosen : first}
      onChange={(tab) => useTabs.setState({ [pane]: tab })}
      {...{ panels, badges }}
    />
  );
}
