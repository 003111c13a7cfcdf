import { useEffect } from "react";
import { Modal } from "../../controls/Modal.tsx";
import { Tabs } from "../../controls/Tabs.tsx";
import { unreachable } from "../../server.ts";
import { closeDialog } from "../../shell/view.ts";
import { showDeploying, useDeploying } from "../deploying.ts";
import { useField } from "../state.ts";
import { ChangesTab } from "./ChangesTab.tsx";
import { HostsTab } from "./HostsTab.tsx";
import { Remark } from "./parts.tsx";
import { ReleasesTab } from "./ReleasesTab.tsx";
import { RolloutTab } from "./RolloutTab.tsx";

function Troubles() {
  const problems = useField(({ field }) => field.problems);
  const isFresh = useField((known) => known.isFresh);
  return (isFresh ? problems : [unreachable]).map((problem) => (
    <Remark key={problem} tone="error">
      {problem}
    </Remark>
  ));
}

export function DeployDialog() {
  const tab = useDeploying((state) => state.tab);
  // A button that leads to another tab goes away with its own, and would leave the focus nowhere.
  useEffect(() => {
    document.querySelector<HTMLElement>(".deploy [role=tab][aria-selected=true]")?.focus();
  }, [tab]);
  return (
    <Modal title="Deploy" className="deploy" hasCloser onClose={closeDialog}>
      <Troubles />
      <Tabs
        active={tab}
        onChange={(chosen) => showDeploying(chosen)}
        panels={{
          Hosts: <HostsTab />,
          Changes: <ChangesTab />,
          Rollout: <RolloutTab />,
          Releases: <ReleasesTab />,
        }}
      />
    </Modal>
  );
}
