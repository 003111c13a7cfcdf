import type { Share } from "@ambience/studio-api";
import { Link } from "lucide-react";
import { useEffect } from "react";
import { CopyButton } from "../../controls/CopyButton.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { formatMoment } from "../../wording.ts";
import { addressForOthers } from "../address.ts";
import { callLab, deletion, post, requestLab } from "../api.ts";
import { fetchInLab, projectRoute, useLab } from "./state.ts";

const close = () => useLab.setState({ isSharing: false });

async function makeShare(): Promise<void> {
  const share = await callLab<Share>(`${projectRoute}/shares`, post);
  useLab.setState(({ shares = [] }) => ({ shares: [...shares, share] }));
}

async function revoke({ id }: Share): Promise<void> {
  await requestLab(`shares/${id}`, deletion);
  useLab.setState(({ shares }) => ({ shares: shares?.filter((each) => each.id !== id) }));
}

export function ShareDialog() {
  const { shares = [], me } = useLab();
  const { act, problem, isBusy } = useAction();
  useEffect(() => {
    // Another computer may have made or revoked one.
    fetchInLab().then(
      ({ shares }) => useLab.setState({ shares }),
      () => {},
    );
  }, []);
  return (
    <Modal title="Share" className="shares" onClose={close}>
      <p className="muted">
        Anyone with a link can read and simulate this project as it changes, and members of this lab
        can fork it. They see neither your name nor your keys. Forks stay when you revoke a link.
      </p>
      {shares.length > 0 && (
        <ul aria-label="Links">
          {shares.map((share) => {
            const link = new URL(share.address, addressForOthers(me)).href;
            return (
              <li key={share.id} className="row">
                <input
                  className="input"
                  aria-label="Link"
                  readOnly
                  value={link}
                  onFocus={({ target }) => target.select()}
                />
                <CopyButton label="Copy the link" text={link} />
                <span className="caption">{formatMoment(share.createdAt)}</span>
                <button
                  type="button"
                  className="button small danger"
                  onClick={() => act(() => revoke(share))}
                >
                  Revoke
                </button>
              </li>
            );
          })}
        </ul>
      )}
      <Problem text={problem} />
      <footer>
        <button type="button" className="button" onClick={close}>
          Close
        </button>
        <button
          type="button"
          className="button primary"
          aria-busy={isBusy}
          onClick={() => act(makeShare)}
        >
          <Link size={14} />
          Make a link
        </button>
      </footer>
    </Modal>
  );
}
