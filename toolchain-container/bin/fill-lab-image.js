import { launch } from "../../scripts/launch.js";

await launch(new URL("../src/fill-lab-image.ts", import.meta.url));
