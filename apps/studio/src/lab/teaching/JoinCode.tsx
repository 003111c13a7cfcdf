import { counted } from "@ambience/basics";
import { type ClassCard, isLoopback } from "@ambience/studio-api";
import { Presentation, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { CopyButton } from "../../controls/CopyButton.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { complain } from "../../shell/view.ts";
import { HttpsNote } from "../HttpsNote.tsx";
import { changeClass } from "./class.ts";

function Directions({ address, code }: { address: URL; code: string }) {
  return (
    <dl className="directions">
      <div>
        <dt>Go to</dt>
        <dd className="address">{address.origin}</dd>
      </div>
      <div>
        <dt>Class code</dt>
        <dd className="code">{code}</dd>
      </div>
    </dl>
  );
}

/** How students get in. */
export function JoinCode({ card, address }: { card: ClassCard; address: URL }) {
  const { id, name, code, isOpen, students } = card;
  const [dialog, setDialog] = useState<"projector" | "new-code">();
  const close = () => setDialog(undefined);
  const toggle = () => changeClass(id, { isOpen: !isOpen }).catch(complain);
  return (
    <section className="join-code" aria-label="Joining" data-open={isOpen}>
      <div className="row">
        <Directions address={address} code={code} />
        <CopyButton
          label="Copy a link with the code"
          text={`${address.origin}/?${new URLSearchParams({ code })}`}
        />
        <span className="spacer" />
        <output className="state" aria-label="Code" data-state={isOpen ? "valid" : "closed"}>
          {isOpen ? "Open" : "Closed"}
        </output>
        <button type="button" className="button" onClick={toggle}>
          {isOpen ? "Close to newcomers" : "Open to newcomers"}
        </button>
        <button type="button" className="button" onClick={() => setDialog("new-code")}>
          New code
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!isOpen}
          onClick={() => setDialog("projector")}
        >
          <Presentation size={14} />
          Show large
        </button>
      </div>
      {isLoopback(address) && (
        <p className="lab-note">
          <TriangleAlert size={14} aria-hidden />
          This address works only on this computer. For a class, start the lab with --host 0.0.0.0
          or --url.
        </p>
      )}
      <HttpsNote address={address} />
      {dialog === "projector" && (
        <Modal title={name} className="projector" onClose={close}>
          <Directions address={address} code={code} />
          <footer>
            <output className="spacer" aria-label="Joined">
              {counted(students, "student")} joined
            </output>
            <button type="button" className="button" onClick={close}>
              Close
            </button>
          </footer>
        </Modal>
      )}
      {dialog === "new-code" && (
        <Confirm
          title="New class code"
          verb="Change the code"
          onConfirm={() => changeClass(id, { newCode: true }).then(close)}
          onClose={close}
        >
          <p>The old one stops working. Those who have joined stay in the class.</p>
        </Confirm>
      )}
    </section>
  );
}
