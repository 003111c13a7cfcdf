import { proceduresOf } from "@ambience/manifest-model";
import { CheckboxItem } from "@radix-ui/react-dropdown-menu";
import { CircleDot, Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Menu, MenuRule } from "../../controls/Menu.tsx";
import { configure } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";

function Switch(props: { isOn: boolean; onToggle(isOn: boolean): void; children: ReactNode }) {
  return (
    <CheckboxItem
      className="menu-item"
      checked={props.isOn}
      onCheckedChange={props.onToggle}
      onSelect={(event) => event.preventDefault()}
    >
      {props.isOn ? <SquareCheck size={15} /> : <Square size={15} />}
      {props.children}
    </CheckboxItem>
  );
}

function Switches() {
  const { calls, errors } = usePlayback(({ breakpoints }) => breakpoints);
  const plan = useRun(({ cluster }) => cluster?.plan);
  const chosen = calls === "any" ? [] : calls;
  const offered =
    plan?.instances.flatMap(({ name }) =>
      (proceduresOf(plan, name) ?? []).map((procedure) => `${name}.${procedure.name}`),
    ) ?? [];
  const setCalls = (to: typeof calls) => configure({ breakpoints: { calls: to, errors } });
  return (
    <>
      <Switch
        isOn={errors}
        onToggle={(isOn) => configure({ breakpoints: { calls, errors: isOn } })}
      >
        An error or a crash
      </Switch>
      <Switch isOn={calls === "any"} onToggle={(isOn) => setCalls(isOn ? "any" : [])}>
        Any call
      </Switch>
      <MenuRule />
      {/* One that an edit has removed stays listed until it is switched off. */}
      {[...new Set([...offered, ...chosen])].map((name) => (
        <Switch
          key={name}
          isOn={chosen.includes(name)}
          onToggle={(isOn) =>
            setCalls(isOn ? [...chosen, name] : chosen.filter((it) => it !== name))
          }
        >
          <code className="clipped">{name}</code>
        </Switch>
      ))}
    </>
  );
}

export function PauseOn() {
  const count = usePlayback(
    ({ breakpoints: { calls, errors } }) => (calls === "any" ? 1 : calls.length) + Number(errors),
  );
  const trigger = (
    <button type="button" className="button small">
      <CircleDot size={13} className={count > 0 ? "danger" : "muted"} />
      Pause on
      {count > 0 && <span className="count error">{count}</span>}
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <Switches />
    </Menu>
  );
}
