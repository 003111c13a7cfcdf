import { delay } from "@ambience/basics";
import type { ReturnCode } from "@ambience/studio-api";
import { ChevronDown, CircleUser, KeyRound, LogOut } from "lucide-react";
import { useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { Menu, MenuItem, MenuRule } from "../../controls/Menu.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { allDrafts } from "../../documents/drafts.ts";
import { sync } from "../../project/project.ts";
import { atMost } from "../../wording.ts";
import { callLab, post, projectPage } from "../api.ts";
import type { Member } from "../Frame.tsx";
import { KeepCode } from "./KeepCode.tsx";
import { downloadEdits, signOut } from "./traces.ts";

/** How long signing out waits for the last save, in milliseconds. */
const savePatience = 2000;

function NewCodeDialog({ onClose }: { onClose(): void }) {
  const [made, setMade] = useState<ReturnCode>();
  if (made) {
    return (
      <Modal title="Keep your return code" onClose={onClose}>
        <KeepCode {...made} onKept={onClose} />
      </Modal>
    );
  }
  return (
    <Confirm
      title="New return code"
      verb="Make a new code"
      onConfirm={() => callLab<ReturnCode>("return-code", post).then(setMade)}
      onClose={onClose}
    >
      <p>Your old code stops working. You stay signed in.</p>
    </Confirm>
  );
}

function SignOutDialog({ onNewCode, onClose }: { onNewCode(): void; onClose(): void }) {
  const drafts = allDrafts(localStorage);
  // Those of another project may be an earlier user's, so only the server may let one at them.
  const here = drafts.filter(({ project }) => projectPage(project) === location.pathname);
  const elsewhere = drafts.find((draft) => !here.includes(draft));
  const paths = atMost(3, [...new Set(drafts.map(({ path }) => path))]);
  return (
    <Confirm
      title="Sign out"
      verb={drafts.length > 0 ? "Discard the edits and sign out" : "Sign out"}
      onConfirm={signOut}
      onClose={onClose}
    >
      {drafts.length > 0 && (
        <div className="unsent" role="alert">
          <p>Edits to {paths.join(", ")} have not reached the server. Signing out discards them.</p>
          <div className="row">
            {elsewhere && (
              <a className="button small" href={projectPage(elsewhere.project)}>
                Open the project to send them
              </a>
            )}
            {here.length > 0 && (
              <button type="button" className="button small" onClick={() => downloadEdits(here)}>
                Download this project's
              </button>
            )}
          </div>
        </div>
      )}
      <p>
        Your saved work stays on the server. This browser forgets you in every tab, and its
        clipboard is emptied.
      </p>
      <p>
        You need your return code to come back. Lost it?{" "}
        <button type="button" className="link" onClick={onNewCode}>
          Make a new one first
        </button>
      </p>
    </Confirm>
  );
}

/** Where there is no room for the name, the menu has it. */
export function AccountMenu({ me, showsName }: { me: Member; showsName?: boolean }) {
  const [dialog, setDialog] = useState<"new-code" | "sign-out">();
  const close = () => setDialog(undefined);
  const label = `Signed in as ${me.name}`;
  const trigger = showsName ? (
    <button type="button" className="crumb account" aria-label={label}>
      <CircleUser size={15} />
      <span className="clipped">{me.name}</span>
      <ChevronDown size={12} />
    </button>
  ) : (
    <IconButton icon={CircleUser} label={label} />
  );
  const askSignOut = async () => {
    await Promise.race([sync.flush(), delay(savePatience)]);
    setDialog("sign-out");
  };
  return (
    <>
      <Menu trigger={trigger} align="end">
        {!showsName && (
          <>
            <p className="menu-title clipped">{me.name}</p>
            <MenuRule />
          </>
        )}
        <MenuItem icon={KeyRound} label="New return code…" onSelect={() => setDialog("new-code")} />
        <MenuItem icon={LogOut} label="Sign out…" onSelect={askSignOut} />
      </Menu>
      {dialog === "new-code" && <NewCodeDialog onClose={close} />}
      {dialog === "sign-out" && (
        <SignOutDialog onNewCode={() => setDialog("new-code")} onClose={close} />
      )}
    </>
  );
}
