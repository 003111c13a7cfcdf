// What can be done to a service of the project's own, from one of its instances.

import { cppName } from "@ambience/lidl-lang";
import type { Manifest } from "@ambience/manifest-model";
import { Box, FileCode, Plug, Plus } from "lucide-react";
import { IconButton } from "../controls/IconButton.tsx";
import { Menu, MenuItem } from "../controls/Menu.tsx";
import { openSource } from "../project/actions.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { addSlot } from "../project/slots.ts";
import { type Server, serversOf } from "../project/wiring.ts";
import { notify } from "../shell/view.ts";

type Instance = Manifest["instances"][number];

function Servers({ client }: { client: Instance }) {
  const servers = serversOf(useProject((state) => state.model));
  const call = (server: Server) => {
    const slot = addSlot(client, server);
    if (slot) {
      notify(`In its C++, ${client.service} calls ${server.name} as deps.${cppName(slot)}.`);
    }
  };
  return servers
    .filter((server) => server.name !== client.name && server.implements)
    .map((server) => (
      <MenuItem
        key={server.name}
        icon={server.name.includes(".") ? Plug : Box}
        label={server.name}
        onSelect={() => call(server)}
      />
    ));
}

export function ServiceTools({ instance }: { instance: Instance }) {
  const trigger = (
    <button type="button" className="button small" title="Let it call a service or a device">
      <Plus size={13} />
      Add a slot
    </button>
  );
  return (
    <>
      {!isReadOnly() && (
        <Menu trigger={trigger} align="end">
          <Servers client={instance} />
        </Menu>
      )}
      <IconButton icon={FileCode} label="Open code" onClick={() => openSource(instance.service)} />
    </>
  );
}
