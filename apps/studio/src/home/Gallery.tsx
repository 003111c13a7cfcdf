import { counted, messageOf } from "@ambience/basics";
import { type NewProject, type ProjectCard, projectName } from "@ambience/studio-api";
import { Download, Ellipsis, FileCode, Plus, Trash2, Upload } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { IconButton } from "../controls/IconButton.tsx";
import { Menu, MenuItem } from "../controls/Menu.tsx";
import { Prompt, type Question } from "../controls/Prompt.tsx";
import { pickZip, refuseLargeZip } from "../controls/transfer.ts";
import { Card } from "./Card.tsx";
import { exportProject, freeName } from "./projects.ts";

const PythonImport = lazy(() => import("./python-import/ImportDialog.tsx"));

type Listed = ProjectCard & { address: string; directory?: string };

/** Where projects are kept: in the user's folders, or in a lab. */
export interface Keeper<Project> {
  /** Goes under the heading. */
  about: ReactNode;
  /** What becomes of a project that is removed. */
  removal: string;
  create(name: string, example?: string): Promise<NewProject>;
  unzip(name: string, zip: File): Promise<NewProject>;
  /** Answers what was done. */
  remove(project: Project): Promise<string>;
}

function checked(name: string): string {
  const { error } = projectName.safeParse(name);
  if (error) throw new Error(error.issues[0]?.message);
  return name;
}

function enter({ address }: NewProject): undefined {
  location.assign(`${address}#readme`);
}

interface Props<Project> {
  projects: Project[];
  examples: ProjectCard[];
  keeper: Keeper<Project>;
  /** Sections that come first. */
  children?: ReactNode;
  /** Says what was done, or what went wrong, and lists the projects anew. */
  onNews(text: string): void;
}

export function Gallery<Project extends Listed>(props: Props<Project>) {
  const { projects, examples, keeper, children, onNews } = props;
  const [question, setQuestion] = useState<Question>();
  const [isImportingPython, setImportingPython] = useState(false);
  const fail = (error: unknown) => onNews(messageOf(error));

  const askNew = (example?: ProjectCard) =>
    setQuestion({
      title: example ? `Start from ${example.title ?? example.name}` : "New project",
      about: example
        ? "You get a copy of your own, to change as you like."
        : "It starts as an empty canvas.",
      label: "Name",
      placeholder: "weather-station",
      initial: example && freeName(example.name, projects),
      onSubmit: (name) => keeper.create(checked(name), example?.name).then(enter),
    });

  const askImport = (zip: File | undefined) =>
    zip &&
    setQuestion({
      title: `Import ${zip.name}`,
      about: "It becomes a new project, with keys of its own.",
      label: "Name",
      initial: freeName(zip.name.replace(/\.zip$/i, ""), projects),
      verb: "Import",
      async onSubmit(name) {
        refuseLargeZip(zip);
        const made = await keeper.unzip(checked(name), zip);
        const { skipped } = made;
        if (skipped.length === 0) return enter(made);
        const some = skipped.slice(0, 5).join(", ") + (skipped.length > 5 ? "…" : ".");
        onNews(
          `Imported ${name}, without ${counted(skipped.length, "file")} that a project cannot hold: ${some}`,
        );
        return undefined;
      },
    });

  const askRemove = (project: Project) =>
    setQuestion({
      title: `Remove ${project.name}`,
      about: `${keeper.removal} Type its name to go on.`,
      label: "Name",
      verb: "Remove",
      async onSubmit(name) {
        if (name !== project.name) return "That is not its name.";
        onNews(await keeper.remove(project));
        return undefined;
      },
    });

  const menuOf = (project: Project) => (
    <Menu
      trigger={<IconButton icon={Ellipsis} label={`Actions for ${project.name}`} />}
      align="end"
    >
      <MenuItem
        icon={Download}
        label="Export as a zip"
        onSelect={() => exportProject(project).catch(fail)}
      />
      <MenuItem
        icon={Trash2}
        label="Remove…"
        disabled={project.address === "/"}
        onSelect={() => askRemove(project)}
      />
    </Menu>
  );

  return (
    <main onDrop={({ dataTransfer }) => askImport(dataTransfer.files[0])}>
      {children}
      <section aria-label="Your projects">
        <header className="row">
          <div className="spacer clipped">
            <h2>Your projects</h2>
            <p className="muted clipped">{keeper.about}</p>
          </div>
          <button type="button" className="button" onClick={() => pickZip().then(askImport)}>
            <Upload size={14} />
            Import a zip
          </button>
          <button type="button" className="button" onClick={() => setImportingPython(true)}>
            <FileCode size={14} />
            Import Python manifests
          </button>
          <button type="button" className="button primary" onClick={() => askNew()}>
            <Plus size={14} />
            New project
          </button>
        </header>
        {projects.length === 0 && (
          <p className="vacant">None yet. Start from an example, or with an empty canvas.</p>
        )}
        <ul className="cards">
          {projects.map((project) => (
            <Card
              key={project.address}
              card={project}
              opener={
                <a href={project.address} title={project.directory}>
                  {project.name}
                </a>
              }
              menu={menuOf(project)}
            />
          ))}
        </ul>
      </section>
      <section aria-label="Examples">
        <header>
          <h2>Examples</h2>
          <p className="muted">Each runs in this tab, with no hardware. Pick one to get a copy.</p>
        </header>
        <ul className="cards">
          {examples.map((example) => (
            <Card
              key={example.name}
              card={example}
              opener={
                <button type="button" onClick={() => askNew(example)}>
                  {example.title ?? example.name}
                </button>
              }
            />
          ))}
        </ul>
      </section>
      {question && <Prompt {...question} onClose={() => setQuestion(undefined)} />}
      {isImportingPython && (
        <Suspense>
          <PythonImport
            freeName={(wanted) => freeName(wanted, projects)}
            onImport={(name, zip) => keeper.unzip(checked(name), zip).then(enter)}
            onClose={() => setImportingPython(false)}
          />
        </Suspense>
      )}
    </main>
  );
}
