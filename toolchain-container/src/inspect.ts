import { sandboxEnvironment } from "./bubblewrap.ts";
import { findInstaller, installerAdvice } from "./conda.ts";
import { engineAdvice, findContainerEngine, hasImage } from "./container.ts";
import { isInstalled } from "./install-once.ts";
import { renodeEnvironment } from "./renode.ts";
import { compilerAdvice } from "./route.ts";
import { hostCanCompile, toolchainParts } from "./toolchain.ts";
import { findIsoTools, findQemu, isoAdvice, qemuAdvice } from "./vm-tools.ts";

export interface SetupCheck {
  name: string;
  ok: boolean;
  /** Whether a build needs it. */
  required: boolean;
  /** What was found, or how to get it. */
  detail: string;
}

function check(name: string, found: string | false | undefined, advice: string): SetupCheck {
  return { name, ok: Boolean(found), required: false, detail: found || advice };
}

function checkNode(): SetupCheck {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const recent = major > 20 || (major === 20 && minor >= 19);
  return check("Node.js", recent && process.version, "Install Node.js 20.19 or newer.");
}

/** What is installed and what is missing. It changes nothing. */
export async function inspectSetup(): Promise<SetupCheck[]> {
  const { packages, sysroots } = toolchainParts();
  const renode = renodeEnvironment();
  const sandbox = sandboxEnvironment();
  const engine = await findContainerEngine();
  const compiler = hostCanCompile()
    ? isInstalled(sysroots) && packages.directory
    : engine && (await hasImage(engine)) && `in a ${engine.kind} image`;
  const advice =
    hostCanCompile() || engine
      ? "Not installed yet. The first build installs it."
      : `Not installed. ${compilerAdvice}`;
  return [
    { ...checkNode(), required: true },
    { ...check("Toolchain", compiler, advice), required: true },
    check("Package installer", findInstaller(), installerAdvice),
    check("Container engine", engine?.program, `For \`--runner container\`. ${engineAdvice}`),
    check(
      "Sandbox",
      isInstalled(sandbox) && isInstalled(sysroots) && sandbox.directory,
      "Not installed yet. The first `ambience lab` or `ambience worker` installs it.",
    ),
    check(
      "Renode",
      isInstalled(renode) && renode.directory,
      "Not installed yet. The first run of an emulated board installs it.",
    ),
    check("QEMU", findQemu(), `To run an x86-64-vm node live. ${qemuAdvice()}`),
    check("ISO tools", findIsoTools()?.mkrescue, `For a VM's bootable ISO. ${isoAdvice}`),
  ];
}
