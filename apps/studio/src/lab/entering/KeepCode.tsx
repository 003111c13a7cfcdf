import type { ReturnCode } from "@ambience/studio-api";
import { Download } from "lucide-react";
import { useState } from "react";
import { CopyButton } from "../../controls/CopyButton.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { download } from "../../controls/transfer.ts";
import { useWarningOnLeave } from "../../controls/use-warning-on-leave.ts";

export function ReturnCodeBox({ returnCode }: ReturnCode) {
  const text = `Your return code for ${location.origin}/\n\n${returnCode}\n\nWhoever has it can sign in as you.\n`;
  return (
    <div className="return-code row">
      <output className="spacer" aria-label="Return code">
        {returnCode}
      </output>
      <CopyButton label="Copy the code" text={returnCode} />
      <IconButton
        icon={Download}
        label="Download the code"
        onClick={() => download("ambience-return-code.txt", new Blob([text]))}
      />
    </div>
  );
}

/** Shows one's own code, and does not go on until it is said to be safe. */
export function KeepCode({ returnCode, onKept }: ReturnCode & { onKept(): void }) {
  const [isKept, setKept] = useState(false);
  useWarningOnLeave(!isKept);
  return (
    <>
      <p>
        It signs you in on any computer, and <strong>it is shown only now</strong>. Whoever has it
        can sign in as you.
      </p>
      <ReturnCodeBox returnCode={returnCode} />
      <p className="muted">
        On a shared computer, write it down or take a photo, and leave no file behind.
      </p>
      <label className="row">
        <input
          type="checkbox"
          checked={isKept}
          onChange={({ target }) => setKept(target.checked)}
        />
        I have kept it somewhere safe
      </label>
      <button type="button" className="button primary" disabled={!isKept} onClick={onKept}>
        Continue
      </button>
    </>
  );
}
