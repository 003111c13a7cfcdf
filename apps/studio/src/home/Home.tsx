import { useState } from "react";
import { useAnswer } from "../controls/use-answer.ts";
import { Brand } from "../shell/bars/Brand.tsx";
import { ThemeMenu } from "../shell/bars/ThemeMenu.tsx";
import { Alert } from "../shell/Notices.tsx";
import { Gallery } from "./Gallery.tsx";
import { fetchHome, folderKeeper } from "./projects.ts";

/** The user's projects, and the examples. */
export function Home() {
  const [news, setNews] = useState(() => {
    const missing = new URLSearchParams(location.search).get("missing");
    return { text: missing ? `There is no project named ${missing}.` : "" };
  });
  const { value, problem } = useAnswer(news, fetchHome);
  return (
    <div className="home">
      <header className="top-bar">
        <Brand />
        <span className="spacer" />
        <ThemeMenu />
      </header>
      {(problem ?? news.text) && <Alert>{problem ?? news.text}</Alert>}
      {value && (
        <Gallery
          {...value}
          keeper={folderKeeper(value.directory)}
          onNews={(text) => setNews({ text })}
        />
      )}
    </div>
  );
}
