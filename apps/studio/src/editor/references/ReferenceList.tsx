import { ChevronDown, ChevronRight, FileLock } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { showTab } from "../../shell/panes.ts";
import { openFile, useView } from "../../shell/view.ts";
import { askLanguage, useLanguage } from "../language/connection.ts";
import { useFollowing } from "../language/following.ts";

/** By the folder that each lists. */
const headings = {
  "generated/services/": "Services",
  "generated/groups/": "Groups",
  "generated/nodes/": "Nodes",
  "library/": "From the library",
  "kernel/ambience/": "The service API",
};

const useList = create(() => ({ isOpen: false, wantsFocus: false }));

export function browseGenerated(): void {
  showTab("Files");
  useList.setState({ isOpen: true, wantsFocus: true });
}

function ReferenceRow({ path, name }: { path: string; name: string }) {
  const isActive = useView(({ activeFile }) => activeFile === path);
  return (
    <button
      type="button"
      className="file-row"
      title={path}
      aria-label={path}
      aria-current={isActive}
      onClick={() => openFile(path)}
    >
      <FileLock size={14} />
      <span className="clipped">{name}</span>
    </button>
  );
}

function Sections() {
  const [paths, setPaths] = useState<string[]>();
  const loss = useLanguage(({ status }) => status.state === "offline" && status.message);
  useFollowing(
    useCallback(async () => {
      const answer = await askLanguage({ kind: "references" });
      if (answer) setPaths(answer.sort());
    }, []),
  );
  if (!paths) return <p className="caption">{loss || "Loading…"}</p>;
  return Object.entries(headings).map(([folder, heading]) => {
    const within = paths.filter((path) => path.startsWith(folder));
    if (within.length === 0) return null;
    return (
      <div key={folder}>
        <p className="caption">{heading}</p>
        {within.map((path) => (
          <ReferenceRow key={path} path={path} name={path.slice(folder.length)} />
        ))}
      </div>
    );
  });
}

/** Under the project's files. */
export function ReferenceList() {
  const { isOpen, wantsFocus } = useList();
  const toggle = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!wantsFocus) return;
    toggle.current?.focus();
    useList.setState({ wantsFocus: false });
  }, [wantsFocus]);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <section className="references" aria-label="Generated code">
      <button
        type="button"
        className="file-row"
        ref={toggle}
        aria-expanded={isOpen}
        onClick={() => useList.setState({ isOpen: !isOpen })}
      >
        <Chevron size={14} />
        Generated code
      </button>
      {isOpen && <Sections />}
    </section>
  );
}
