import { messageOf } from "@ambience/basics";
import { useState } from "react";

/** Runs what a control asks of the server, and keeps why that failed. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; problem?: string }>({ isBusy: false });
  const act = async (action: () => Promise<unknown>) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await action();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, problem: messageOf(error) });
    }
  };
  return { ...state, act };
}
