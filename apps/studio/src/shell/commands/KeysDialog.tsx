import { Modal } from "../../controls/Modal.tsx";
import { closeDialog } from "../view.ts";
import { allCommands } from "./commands.ts";
import { keyName } from "./key-names.ts";

/** Keys that belong to one widget, and so are no commands. */
const widgetKeys = [
  { area: "In the editor", title: "Find", keys: ["Mod+F"] },
  { area: "In the editor", title: "Go to the next problem", keys: ["F8"] },
  { area: "In the editor", title: "Make Tab move the focus", keys: ["Mod+M"] },
  { area: "In the file tree", title: "Rename", keys: ["F2"] },
  { area: "In the file tree", title: "Delete", keys: ["Delete"] },
];

export function KeysDialog() {
  const bound = [...allCommands().filter(({ keys }) => keys?.length), ...widgetKeys];
  const areas = [...new Set(bound.map(({ area }) => area))];
  return (
    <Modal title="Keys" className="wide" isLight onClose={closeDialog}>
      <div className="keys">
        {areas.map((area) => (
          <section key={area}>
            <h3>{area}</h3>
            <dl>
              {bound
                .filter((each) => each.area === area)
                .map(({ title, keys }) => (
                  <div key={title} className="row">
                    <dt className="spacer">{title}</dt>
                    <dd>
                      <kbd>{keyName(keys?.[0] ?? "")}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      <footer>
        <p className="muted spacer">Every other action is under {keyName("Mod+K")}.</p>
        <button type="button" className="button" onClick={closeDialog}>
          Close
        </button>
      </footer>
    </Modal>
  );
}
