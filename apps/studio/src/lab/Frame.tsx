import type { Me } from "@ambience/studio-api";
import { type ReactNode, useEffect } from "react";
import { Brand } from "../shell/bars/Brand.tsx";
import { ThemeMenu } from "../shell/bars/ThemeMenu.tsx";
import { Notice } from "../shell/Notices.tsx";
import { AccountMenu } from "./entering/AccountMenu.tsx";

export type Member = Exclude<Me, { role: "visitor" }>;

/** What every page of the lab has around it. */
export function Frame({
  title,
  me,
  children,
}: {
  title: string;
  me?: Member;
  children: ReactNode;
}) {
  useEffect(() => {
    document.title = `${title} · Ambience Studio`;
  }, [title]);
  return (
    <div className="home lab">
      <header className="top-bar">
        <Brand />
        {me?.role === "student" && <span className="muted clipped">{me.className}</span>}
        <span className="spacer" />
        <ThemeMenu />
        {me && <AccountMenu me={me} showsName />}
      </header>
      {children}
      <Notice />
    </div>
  );
}
