import { parseToken, TokenError } from "@ambience/caplets";
import { useState } from "react";
import { Problem } from "../controls/Problem.tsx";
import { showDialog } from "../shell/view.ts";
import { hold, useHeld } from "./held.ts";
import { KeysNote } from "./KeysNote.tsx";
import { TokenCard } from "./TokenCard.tsx";
import { describeMistake } from "./wording.ts";

export function Tokens() {
  const held = useHeld((state) => state.held);
  const [draft, setDraft] = useState<{ text: string; problem: string }>();
  const take = (text: string) => {
    try {
      if (text.trim()) hold(parseToken(text));
      setDraft(undefined);
    } catch (error) {
      if (!(error instanceof TokenError)) throw error;
      setDraft({ text, problem: describeMistake(error) });
    }
  };
  return (
    <section aria-label="Tokens">
      <header className="row">
        <h3 className="spacer">Tokens</h3>
        <input
          className="input"
          aria-label="Explain a token"
          aria-invalid={draft !== undefined}
          placeholder="Paste one to explain it"
          autoComplete="off"
          spellCheck={false}
          value={draft?.text ?? ""}
          onChange={({ target }) => take(target.value)}
        />
        <button
          type="button"
          className="button small primary"
          onClick={() => showDialog({ kind: "token" })}
        >
          Mint a token…
        </button>
      </header>
      <Problem text={draft?.problem} />
      <KeysNote />
      <ul className="tokens">
        {held.map((each) => (
          <TokenCard key={each.number} held={each} isLatest={each === held[0]} />
        ))}
      </ul>
    </section>
  );
}
