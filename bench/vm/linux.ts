// The Linux guest: Debian's kernel, and an initramfs that holds only init.cpp's program.

import { execFile } from "node:child_process";
import { readFile, stat, writeFile } from "node:fs/promises";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ensureToolchain, runtimeLibrary, targetFlags } from "@ambience/toolchain";
import { debianKernel } from "./debian-kernel.ts";
import { type Image, launchQemu } from "./guest.ts";

const SKIPPED_AT_BOOT = [
  ...["tracer_init_tracefs", "trace_eval_init", "init_kprobes", "init_kprobe_trace"],
  ...["load_system_certificate_list", "crypto_algapi_init", "crypto_kdf108_init"],
  "cubictcp_register",
];

const COMMAND_LINE = [
  "console=ttyS0 quiet loglevel=0 panic=-1 reboot=t",
  // Hardening and accounting, which would slow its boot or its pipes.
  "mitigations=off nokaslr init_on_alloc=0 hardened_usercopy=off randomize_kstack_offset=off",
  "rodata=off lsm=capability audit=0 cgroup_disable=memory,pressure nowatchdog preempt=none",
  "sysctl.kernel.sched_rt_runtime_us=-1",
  // What this guest has no use for.
  `pci=off 8250.nr_uarts=1 ipv6.disable=1 cryptomgr.notests initcall_blacklist=${SKIPPED_AT_BOOT}`,
  // It is told its clock's rate, as measuring that takes time, and can hang on a busy host.
  `tsc=reliable tsc_early_khz=${(cpus()[0]?.speed || 2500) * 1000} no_timer_check`,
  // An emulator copies faster by an unrolled loop, as Ambience does, than by `rep movsq`.
  "clearcpuid=rep_good",
].join(" ");

/** One file of a cpio archive, in the "newc" format. */
function archived(name: string, mode: number, contents: Uint8Array = new Uint8Array()) {
  const fields = [0, mode, 0, 0, 1, 0, contents.length, 0, 0, 0, 0, name.length + 1, 0];
  const header = `070701${fields.map((field) => field.toString(16).padStart(8, "0")).join("")}`;
  const parts = [Buffer.from(`${header}${name}\0`), contents];
  return parts.map((part) => Buffer.concat([part], Math.ceil(part.length / 4) * 4));
}

async function initramfs(scratch: string) {
  const { prefix } = await ensureToolchain();
  const source = fileURLToPath(new URL("init.cpp", import.meta.url));
  const run = (program: string, ...words: string[]) =>
    promisify(execFile)(join(prefix, "bin", program), words, { cwd: scratch });
  await run("clang++", ...targetFlags("x86-64", prefix), "-std=c++20", "-O2", "-c", source);
  const runtime = runtimeLibrary("x86-64", prefix);
  await run("ld.lld", "--static", "--strip-all", "--entry=start", "init.o", runtime, "-o", "init");
  const init = archived("init", 0o100755, await readFile(join(scratch, "init")));
  return Buffer.concat([...init, ...archived("TRAILER!!!", 0)]);
}

export async function linuxImage(scratch: string): Promise<Image> {
  const kernel = await debianKernel(scratch);
  const archive = await initramfs(scratch);
  const initrd = join(scratch, "initramfs");
  await writeFile(initrd, archive);

  return {
    bytes: (await stat(kernel.compressed)).size + archive.length,
    async boot() {
      const qemu = launchQemu(kernel.elf, "-initrd", initrd, "-append", COMMAND_LINE);
      const chunks = qemu.output[Symbol.asyncIterator]();
      async function nextWord() {
        let heard = Buffer.alloc(0);
        while (heard.length < 4) {
          const { done, value } = await chunks.next();
          if (done) throw new Error("The Linux guest has stopped.");
          heard = Buffer.concat([heard, value]);
        }
        return heard.readUInt32LE();
      }
      await nextWord();
      return {
        stop: qemu.stop,
        drive({ bytes, inFlight, whole, spliced = false }, batches) {
          const load = Uint32Array.of(bytes, inFlight, Number(whole), Number(spliced), batches);
          qemu.input.write(Buffer.from(load.buffer));
          return nextWord();
        },
      };
    },
  };
}
