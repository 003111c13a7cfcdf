import { once } from "node:events";
import { text } from "node:stream/consumers";
import {
  ensureBubblewrap,
  ensureToolchain,
  SetupError,
  type SetupOptions,
} from "@ambience/toolchain";
import { Sandbox } from "./sandbox.ts";

const limits = { memoryBytes: 64 << 20, fileBytes: 0, cpuSeconds: 10 };

/** Prints each thing that it can do and should not. The toolchain happens to hold Python. */
const probe = `
import os, _socket
for what, attempt in {
    "see the system's files": lambda: os.stat("/etc"),
    "write files": lambda: open("/file", "w"),
    "open a socket": _socket.socket,
    "start a process": lambda: os.fork() or os._exit(0),
    "pass its limit on memory": lambda: bytearray(${2 * limits.memoryBytes}),
}.items():
    try: attempt(); print("A program in it can", what)
    except (OSError, MemoryError): pass
print("confined")`;

const advice = [
  "It needs Linux on x86-64, and the right to make user namespaces:",
  "  on Ubuntu 23.10 or later, give bwrap an AppArmor profile that allows `userns`;",
  "  elsewhere, see that the sysctl user.max_user_namespaces is above 0;",
  "  in a container, use the security options of toolchain-container/compose.yaml.",
  "docs/guide/lab.md has the steps.",
].join("\n");

/** Throws a `SetupError` unless a program starts in the sandbox, and is confined there. */
export async function proveSandbox(sandbox: Sandbox): Promise<void> {
  const child = sandbox.spawn(["python", "-I", "-S", "-c", probe], { reads: [], limits });
  const [output, errors] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (output === "confined\n") return;
  const reason = (errors + output.replace("confined\n", "")).trim() || "It ended without a word";
  throw new SetupError(`The sandbox does not work on this machine.\n  ${reason}\n${advice}`);
}

let opening: Promise<Sandbox> | undefined;

/** Installs and proves it, once for each process. After a failure, the next call tries again. */
export function openSandbox(options: SetupOptions = {}): Promise<Sandbox> {
  const open = async () => {
    const sandbox = new Sandbox(await ensureBubblewrap(options), await ensureToolchain(options));
    await proveSandbox(sandbox);
    return sandbox;
  };
  opening ??= open().catch((error) => {
    opening = undefined;
    throw error;
  });
  return opening;
}

/** Installs the sandbox and proves that it confines, or throws a `SetupError` that says what to do. */
export async function requireSandbox(options: SetupOptions = {}): Promise<void> {
  await openSandbox(options);
}
