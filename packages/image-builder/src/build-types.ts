import type { Keyring } from "@ambience/caplets";
import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan, ProjectFiles, RevokedToken } from "@ambience/manifest-model";

export interface BuildProgress {
  message: string;
  done: number;
  total: number;
}

export interface BuildRequest {
  plan: Plan;
  /** The compiler sees these texts and never the project's folder. */
  files: ProjectFiles;
  /** With a bridging plan: the texts of the instances that still run the `earlier` release's code. */
  earlierFiles?: ProjectFiles | undefined;
  /** Where the images and their generated C++ go, such as `.ambience/build`. By default, nowhere. */
  outputDirectory?: string;
  /** Builds every node as wasm, for the simulator. */
  sim: boolean;
  /**
   * For images that will replace one another. Every kernel but a board's then has all of its
   * optional parts, so that placement never changes its code (docs/internals/rollouts.md).
   */
  replaceable?: boolean | undefined;
  /**
   * The images' keys and radio settings derive from it. Without it they get some that nobody else
   * has, which is enough to learn their sizes. The simulator's images hold no keys.
   */
  projectKey?: Uint8Array | undefined;
  /** The project's list, with which each node starts. */
  revoked?: readonly RevokedToken[] | undefined;
  /** All by default. */
  nodes?: string[];
  /** Whose build it is. Tenants take turns at the compiler. */
  tenant?: string | undefined;
  signal?: AbortSignal;
  onProgress?: (progress: BuildProgress) => void;
}

/** What the kernel or a group takes, in bytes. */
export interface PartSize {
  /** With the padding that a board's MPU needs. The kernel's includes the table. */
  flash: number;
  /** Its stack and static data. */
  ram: number;
  /** The same with its heap: all the RAM that it may use. */
  memory: number;
}

/** What `updates` costs a board, in bytes of flash. */
export interface UpdateSizes {
  /** The boot loader's code. */
  loader: number;
  /** The boot record, and what the loader leaves of its unit of erasing. */
  record: number;
  /** Part of the kernel's `flash`. */
  updater: number;
  /** The most that an image may take. */
  slot: number;
  /** What an image could have had but for the second slot. */
  secondSlot: number;
}

export interface BuiltImage {
  node: string;
  platform: string;
  /** An absolute path, or a bare name if nothing was written. A board's is its ELF, with `.hex` and `.bin` beside it. */
  file: string;
  /** Of `file`. */
  sha256: string;
  /** The hash that a node running this image announces. */
  identity: string;
  flash: number;
  ram: number;
  /** Their `flash` and `ram` add up to the image's. */
  kernel: PartSize;
  groups: (PartSize & { name: string })[];
  /** Of a real board that has `updates`. Its `flash` is then that of the image in one slot. */
  updates?: UpdateSizes;
  /** Whether it differs from the image that `outputDirectory` held for this node. */
  rebuilt: boolean;
  /** The same as the files, which a later build may replace. */
  bytes: { image: Uint8Array; hex?: Uint8Array; bin?: Uint8Array };
}

export type BuildResult =
  /** `keyring` is absent if the images are for the simulator. */
  | { ok: true; images: BuiltImage[]; keyring?: Keyring; diagnostics: Diagnostic[] }
  | { ok: false; diagnostics: Diagnostic[] };
