import { TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useStore } from "zustand";
import { IconButton } from "../controls/IconButton.tsx";
import { documents, sync } from "../project/project.ts";
import { unreachable } from "../server.ts";
import { showDialog, useView } from "./view.ts";

const noticeMillis = 8000;
const dismiss = () => useView.setState({ notice: undefined });

/** A remark that goes away by itself. */
export function Notice() {
  const notice = useView((state) => state.notice);
  useEffect(() => {
    const timer = notice && setTimeout(dismiss, noticeMillis);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className="notice" role="alert">
      <span>{notice.text}</span>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function Alert({ children }: { children: ReactNode }) {
  return (
    <div className="alert" role="alert">
      <TriangleAlert size={15} />
      {children}
    </div>
  );
}

export function OfflineAlert() {
  const online = useStore(sync.store, (state) => state.online);
  const reason = useStore(sync.store, (state) => state.refusal ?? unreachable);
  if (online) return null;
  return <Alert>{reason} Your edits are kept in this browser until they can be saved.</Alert>;
}

/** Why a file is not saved. Each stays for as long as it is true. */
export function SaveAlerts() {
  const all = useStore(documents.store, (state) => state.documents);
  return (
    <>
      {[...all].map(([path, { conflict, refusal }]) => {
        if (refusal) {
          return (
            <Alert key={path}>
              {`${path} is not saved: ${refusal}`}
              <button type="button" className="button small" onClick={() => sync.retry()}>
                Try again
              </button>
            </Alert>
          );
        }
        if (!conflict) return null;
        return (
          <Alert key={path}>
            {path} was changed elsewhere, in lines that you changed too.
            <button
              type="button"
              className="button small"
              onClick={() => showDialog({ kind: "conflict", path })}
            >
              Compare
            </button>
          </Alert>
        );
      })}
    </>
  );
}
