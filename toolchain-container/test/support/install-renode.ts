// One user's set-up, as a process that a test can interrupt.

import { ensureRenode } from "../../src/index.ts";

await ensureRenode({ onProgress: console.log });
