import { counted } from "@ambience/basics";
import type { ProjectCard } from "@ambience/studio-api";
import type { ReactNode } from "react";
import { Thumbnail } from "./Thumbnail.tsx";

interface Props {
  card: ProjectCard;
  /** A link or a button, which the whole card then stands for. */
  opener: ReactNode;
  menu?: ReactNode;
}

export function Card({ card: { about, outline, deployments }, opener, menu }: Props) {
  const services = outline?.nodes.flatMap(({ instances }) => instances).length ?? 0;
  const facts = [
    ...(outline ? [counted(outline.nodes.length, "node"), counted(services, "service")] : []),
    ...(deployments > 1 ? [counted(deployments, "deployment")] : []),
  ];
  return (
    <li className="project-card">
      <Thumbnail outline={outline} />
      <div className="row">
        <h3 className="clipped spacer">{opener}</h3>
        {menu}
      </div>
      <p className="about muted">{about}</p>
      <p className="caption">{facts.join(" · ")}</p>
    </li>
  );
}
