import type { LabProjectCard, Desk as Listing } from "@ambience/studio-api";
import { useState } from "react";
import { useAnswer } from "../../controls/use-answer.ts";
import { Gallery, type Keeper } from "../../home/Gallery.tsx";
import { bytes, json } from "../../server.ts";
import { Alert } from "../../shell/Notices.tsx";
import { formatBytes } from "../../wording.ts";
import { addressForOthers } from "../address.ts";
import { callLab, deletion, fetchDesk, projectPage, requestLab } from "../api.ts";
import { Frame, type Member } from "../Frame.tsx";
import { DeskMesh } from "../mesh/DeskMesh.tsx";
import { Classes } from "../teaching/Classes.tsx";
import { Lessons } from "./Lessons.tsx";

function labKeeper({
  usedBytes,
  allowedBytes,
}: Listing): Keeper<LabProjectCard & { address: string }> {
  return {
    about: (
      <span className="row">
        <progress aria-label="Space used" value={usedBytes} max={allowedBytes} />
        {formatBytes(usedBytes)} of {formatBytes(allowedBytes)} used, with lessons
      </span>
    ),
    removal: "It is deleted for good, and its share links stop working.",
    create: (name, example) => callLab("projects", json("POST", { name, example })),
    unzip: (name, zip) => callLab(`zips/${encodeURIComponent(name)}`, bytes("POST", zip)),
    async remove({ id, name }) {
      await requestLab(`projects/${id}`, deletion);
      return `Removed ${name}.`;
    },
  };
}

/** One's lessons and projects, and a teacher's classes. */
export function Desk({ me, firstNews }: { me: Member; firstNews: string }) {
  const [news, setNews] = useState({ text: firstNews });
  const { value: desk, problem } = useAnswer(news, fetchDesk);
  const isTeacher = me.role === "teacher";
  return (
    <Frame title="Your desk" me={me}>
      {(problem ?? news.text) && <Alert>{problem ?? news.text}</Alert>}
      {desk && (
        <Gallery
          projects={desk.projects.map((each) => ({ ...each, address: projectPage(each.id) }))}
          examples={desk.examples}
          keeper={labKeeper(desk)}
          onNews={(text) => setNews({ text })}
        >
          {isTeacher ? <Classes address={addressForOthers(me)} /> : <DeskMesh />}
          <Lessons lessons={desk.lessons} isTeacher={isTeacher} />
        </Gallery>
      )}
    </Frame>
  );
}
