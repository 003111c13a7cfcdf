import { Share2 } from "lucide-react";
import { IconButton } from "../../controls/IconButton.tsx";
import type { LabParts } from "../../shell/App.tsx";
import { addCommands, type Command } from "../../shell/commands/commands.ts";
import { fetchMe } from "../api.ts";
import { AccountMenu } from "../entering/AccountMenu.tsx";
import { followSigningOut } from "../entering/traces.ts";
import { check, takeGrade, useChecking } from "./checking.ts";
import { LabAlerts } from "./LabAlerts.tsx";
import { LessonPane, openStepFile } from "./LessonPane.tsx";
import { ShareDialog } from "./ShareDialog.tsx";
import { fetchInLab, fork, useLab } from "./state.ts";

/** How often a teacher who watches learns of the student's grade. */
const followMillis = 5000;

const share = () => useLab.setState({ isSharing: true });

function Tools() {
  const { me, access, isSharing } = useLab();
  return (
    <>
      {access === "owner" && <IconButton icon={Share2} label="Share" onClick={share} />}
      {me.role !== "visitor" && <AccountMenu me={me} />}
      {isSharing && <ShareDialog />}
    </>
  );
}

function labCommands(): Command[] {
  const { me, access, lesson } = useLab.getState();
  const canCheck = lesson !== undefined && access !== "link" && !useChecking.getState().running;
  return [
    { title: "Check the lesson", keys: ["Alt+C"], enabled: canCheck, run: check },
    { title: "Share a read-only link…", enabled: access === "owner", run: share },
    { title: "Fork this project", enabled: me.role !== "visitor", run: fork },
  ];
}

export async function loadLabParts(): Promise<LabParts> {
  const [me, project] = await Promise.all([fetchMe(), fetchInLab()]);
  useLab.setState({ ...project, me });
  followSigningOut();
  addCommands("Lab", labCommands);
  const lesson = project.access === "link" ? undefined : project.lesson;
  if (lesson) openStepFile(lesson, project.progress?.step ?? 0);
  takeGrade(project);
  if (lesson && project.access === "teacher") {
    setInterval(() => fetchInLab().then(takeGrade, () => {}), followMillis);
  }
  return {
    tools: <Tools />,
    alerts: <LabAlerts />,
    lesson: lesson && <LessonPane lesson={lesson} />,
  };
}
