// What the tabs of the Deploy dialog have in common.

import { CircleAlert, CircleCheck, Info, RefreshCw, TriangleAlert } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { TableHead } from "../../controls/TableHead.tsx";

const icons = {
  plain: Info,
  busy: RefreshCw,
  good: CircleCheck,
  warning: TriangleAlert,
  error: CircleAlert,
};
export type Tone = keyof typeof icons;

interface RemarkProps {
  tone: Tone;
  /** A button that follows from it. */
  action?: ReactNode;
  children: ReactNode;
}

export function Remark({ tone, action, children }: RemarkProps) {
  const Icon = icons[tone];
  return (
    <div className="remark" data-tone={tone}>
      <Icon size={15} aria-hidden />
      <div className="spacer">{children}</div>
      {action}
    </div>
  );
}

/** One button takes another's place, so a double click on Deploy would also press Cancel. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

/** A tab's contents, which scroll above its buttons. */
export function Page({ footer, children }: { footer?: ReactNode; children: ReactNode }) {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="deploy-page" tabIndex={0}>
        {children}
      </div>
      {footer && <footer onClickCapture={dropSecondClick}>{footer}</footer>}
    </>
  );
}

export function Table(props: { label: string; headings: string[]; children: ReactNode }) {
  return (
    <table aria-label={props.label}>
      <TableHead headings={props.headings} />
      <tbody>{props.children}</tbody>
    </table>
  );
}
