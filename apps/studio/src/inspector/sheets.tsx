// The sheet of each kind of thing that can be selected.

import type { Binding, Entity, Manifest } from "@ambience/manifest-model";
import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { protectionOf } from "../access/protection.ts";
import { SettingField } from "../controls/fields.tsx";
import { NodeInField } from "../field/NodeInField.tsx";
import { ProblemList } from "../panels/ProblemsPanel.tsx";
import { rename } from "../project/actions.ts";
import { useProblemsOf } from "../project/problems.ts";
import { isReadOnly, type Model } from "../project/project.ts";
import { bindingOf } from "../project/wiring.ts";
import { keyOf, type Selection } from "../shell/view.ts";
import { factsSection, limitsSection, securitySection } from "./access-fields.ts";
import { DeviceSettings } from "./DeviceSettings.tsx";
import { Fields, Sections } from "./FieldRows.tsx";
import {
  linkFields,
  networkSections,
  nodeSections,
  sleepSection,
  updatesSection,
} from "./hardware-fields.ts";
import { importSections } from "./rest-fields.ts";
import { ServiceTools } from "./ServiceTools.tsx";
import { duplicateButton, Sheet, type SheetProps } from "./Sheet.tsx";
import { groupSections, instanceSections, slotField } from "./software-fields.ts";
import { UpdateCost } from "./UpdateCost.tsx";

function EntitySheet({
  entity,
  about,
  tools,
  children,
}: { entity: Entity } & Omit<SheetProps, "title">) {
  // An unwired slot is marked on its own field, which a list of them would push out of view.
  const problems = useProblemsOf(entity).filter(({ code }) => code !== "unwired-slot");
  return (
    <Sheet
      title={entity.name}
      about={about}
      tools={
        <>
          {tools}
          {!isReadOnly() && duplicateButton}
        </>
      }
    >
      <ProblemList problems={problems} />
      {entity.kind === "node" && <NodeInField node={entity.name} />}
      <fieldset className="fields" disabled={isReadOnly()}>
        <SettingField
          label="Name"
          value={entity.name}
          onCommit={(name) => rename(entity, name.trim())}
        />
        {children}
      </fieldset>
    </Sheet>
  );
}

function Protection({
  manifest,
  way,
}: {
  manifest: Manifest;
  way: Pick<Binding, "kind" | "path">;
}) {
  const isChecked = way.kind !== "direct";
  return (
    <p className="protection" data-checked={isChecked}>
      {isChecked ? <ShieldCheck size={14} /> : <ShieldOff size={14} />}
      {protectionOf(manifest, way).account}
    </p>
  );
}

interface WireProps {
  model: Model;
  client: Manifest["instances"][number];
  slot: string;
}

function WireSheet({ model, client, slot }: WireProps) {
  const problems = useProblemsOf({ kind: "instance", name: client.name }).filter(
    ({ code, file }) => code !== "unwired-slot" && file === client.location.file,
  );
  const binding = bindingOf(model, client.name, slot);
  return (
    <Sheet title={`${client.name}.${slot}`} about="a dependency">
      <ProblemList problems={problems} />
      <fieldset className="fields" disabled={isReadOnly()}>
        <Fields fields={[slotField(model, client, slot)]} />
        {binding && <Protection manifest={model.manifest} way={binding} />}
        <Sections sections={[limitsSection(model, client, slot)]} />
      </fieldset>
    </Sheet>
  );
}

/** Nothing, if the entry does not exist. */
export function sheetOf(thing: Selection, model: Model): ReactNode {
  const { manifest } = model;
  const { nodes, networks, groups, instances } = manifest;
  if (thing.kind === "link") {
    const node = nodes.find(({ name }) => name === thing.node);
    const fields = node ? linkFields(manifest, node, thing.network) : [];
    if (fields.length === 0) return undefined;
    return (
      <Sheet
        key={keyOf(thing)}
        title={`${thing.node} – ${thing.network}`}
        about="a node's link to a network"
      >
        <fieldset className="fields" disabled={isReadOnly()}>
          <Fields fields={fields} />
        </fieldset>
      </Sheet>
    );
  }
  if (thing.kind === "wire") {
    const client = instances.find(({ name }) => name === thing.client);
    return client && <WireSheet key={keyOf(thing)} {...{ model, client }} slot={thing.slot} />;
  }

  const sheet = <Entry extends { name: string }>(
    entries: Entry[],
    parts: (entry: Entry) => Omit<SheetProps, "title">,
  ) => {
    const entry = entries.find(({ name }) => name === thing.name);
    return entry && <EntitySheet key={keyOf(thing)} entity={thing} {...parts(entry)} />;
  };
  switch (thing.kind) {
    case "node":
      return sheet(nodes, (node) => ({
        about: "a node",
        children: (
          <>
            <Sections sections={nodeSections(manifest, node)} />
            <DeviceSettings node={node.name} />
            <Sections sections={[updatesSection(manifest, node)]} />
            <UpdateCost node={node.name} platform={node.platform} />
            <Sections
              sections={[
                sleepSection(node),
                securitySection(manifest, node),
                factsSection(model, node),
              ]}
            />
          </>
        ),
      }));
    case "network":
      return sheet(networks, (network) => ({
        about: "a network",
        children: <Sections sections={networkSections(network)} />,
      }));
    case "group":
      return sheet(groups, (group) => ({
        about: "a group",
        children: (
          <>
            <Protection manifest={manifest} way={{ kind: "direct", path: [] }} />
            <Sections sections={groupSections(manifest, group)} />
          </>
        ),
      }));
    case "instance":
      return (
        sheet(manifest.imports, (entry) => ({
          about: "an outside REST service",
          children: <Sections sections={importSections(model, entry)} />,
        })) ??
        sheet(instances, (instance) => ({
          about: instance.service === instance.name ? "a service" : instance.service,
          tools: model.services.some(({ name }) => name === instance.service) && (
            <ServiceTools instance={instance} />
          ),
          children: <Sections sections={instanceSections(model, instance)} />,
        }))
      );
  }
}
