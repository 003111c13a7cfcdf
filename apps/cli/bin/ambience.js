#!/usr/bin/env node
import { register } from "tsx/esm/api";

// A tsconfig.json in the working folder is the user's, not ours.
register({ tsconfig: false });
await import("../src/main.ts");
