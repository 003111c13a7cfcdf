import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Modal } from "../../controls/Modal.tsx";
import { closeDialog, type SearchScope } from "../view.ts";
import { type Finding, findingsFor } from "./findings.ts";
import { keyName } from "./key-names.ts";

const invitations: Record<SearchScope, string> = {
  all: "Search commands, the canvas, files and their text",
  files: "Open a file",
  text: "Find text in all files",
};

function Row({ value, finding }: { value: string; finding: Finding }) {
  const { icon: Icon, title, detail, keys, run } = finding;
  const choose = () => {
    // It must be gone first, for what runs to take the focus.
    flushSync(closeDialog);
    run();
  };
  return (
    <Command.Item className="menu-item" value={value} onSelect={choose}>
      <Icon size={14} />
      <span className="clipped">{title}</span>
      <span className="caption clipped">{detail}</span>
      {keys?.[0] && <kbd>{keyName(keys[0])}</kbd>}
    </Command.Item>
  );
}

export function CommandPalette({ scope }: { scope: SearchScope }) {
  const [typed, setTyped] = useState("");
  const field = useRef<HTMLInputElement>(null);
  // The dialog would give the focus to the frame of the list.
  useLayoutEffect(() => field.current?.focus(), []);
  const query = typed.trim();
  const groups = findingsFor(query, scope);
  const isTooShort = scope === "text" && query.length < 2;
  return (
    <Modal title="Search" className="search" isLight onClose={closeDialog}>
      <Command label={invitations[scope]} shouldFilter={false} vimBindings={false} loop>
        <div className="row search-field">
          <Search size={16} />
          <Command.Input
            ref={field}
            value={typed}
            onValueChange={setTyped}
            placeholder={invitations[scope]}
            maxLength={200}
          />
        </div>
        <Command.List label="Results" hidden={groups.length === 0}>
          {groups.map(([heading, findings]) => (
            <Command.Group key={heading} heading={heading}>
              {findings.map((finding, index) => (
                <Row key={index} value={`${heading} ${index}`} finding={finding} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {groups.length === 0 && (
          <p className="empty" role="status">
            {isTooShort ? "Type at least two characters." : `Nothing matches “${query}”.`}
          </p>
        )}
      </Command>
    </Modal>
  );
}
