import { messageOf } from "@ambience/basics";
import { useEffect, useEffectEvent, useState } from "react";

/** What `ask` gives, or why it fails. It is asked again whenever `key` changes. */
export function useAnswer<T>(key: unknown, ask: () => Promise<T>): { value?: T; problem?: string } {
  const [answer, setAnswer] = useState<{ key: unknown; value?: T; problem?: string }>();
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    let isWanted = true;
    askNow().then(
      (value) => isWanted && setAnswer({ key, value }),
      (error) => isWanted && setAnswer({ key, problem: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return answer && answer.key === key ? answer : {};
}
