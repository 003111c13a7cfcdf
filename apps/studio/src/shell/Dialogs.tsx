import { TokenDialog } from "../access/TokenDialog.tsx";
import { CompareDialog } from "../compare/CompareDialog.tsx";
import { Prompt } from "../controls/Prompt.tsx";
import { DeployDialog } from "../field/dialog/DeployDialog.tsx";
import { HistoryDialog } from "../history/HistoryDialog.tsx";
import { createService } from "../project/actions.ts";
import { SaveScenarioDialog } from "../run/controls/SaveScenarioDialog.tsx";
import { DegradeDialog } from "../run/faults/DegradeDialog.tsx";
import { ConflictDialog } from "./ConflictDialog.tsx";
import { CommandPalette } from "./commands/CommandPalette.tsx";
import { KeysDialog } from "./commands/KeysDialog.tsx";
import { closeDialog, useView } from "./view.ts";

export function Dialogs() {
  const dialog = useView((state) => state.dialog);
  switch (dialog?.kind) {
    case "conflict":
      return <ConflictDialog path={dialog.path} />;
    case "new-service":
      return (
        <Prompt
          title="New service"
          about="You get an interface, a service.yaml and a C++ class that already work together. Then drag the service from the palette onto a node."
          label="Service name"
          placeholder="thermometer"
          onSubmit={createService}
          onClose={closeDialog}
        />
      );
    case "prompt":
      return <Prompt {...dialog.question} onClose={closeDialog} />;
    case "palette":
      return <CommandPalette scope={dialog.scope} />;
    case "keys":
      return <KeysDialog />;
    case "compare":
      return <CompareDialog />;
    case "deploy":
      return <DeployDialog />;
    case "history":
      return <HistoryDialog />;
    case "degrade":
      return <DegradeDialog part={dialog.part} />;
    case "save-scenario":
      return <SaveScenarioDialog />;
    case "token":
      return <TokenDialog parent={dialog.parent} />;
    default:
      return null;
  }
}
