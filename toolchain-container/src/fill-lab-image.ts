// A step of the Dockerfile: it leaves the lab nothing to install at its start.

import { ensureBubblewrap } from "./bubblewrap.ts";
import { adoptToolchain } from "./toolchain.ts";

await adoptToolchain("/opt/toolchain");
await ensureBubblewrap({ onProgress: console.error });
