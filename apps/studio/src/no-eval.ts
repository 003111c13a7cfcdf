// Imported first by the page and the worker. The server's policy forbids eval, and zod would try it.

import { z } from "zod";

z.config({ jitless: true });
