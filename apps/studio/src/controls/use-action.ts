import { messageOf } from "@ambience/basics";
import { useState } from "react";
import { complain } from "../shell/view.ts";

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

/** The same, for a control with no room to say why: that goes in a notice. */
export function useNoticedAction() {
  const { isBusy, act } = useAction();
  return { isBusy, act: (action: () => Promise<unknown>) => act(() => action().catch(complain)) };
}
