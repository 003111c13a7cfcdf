// Imported first by the page and by each worker that loads zod. The server's policy forbids eval, and zod would try it.

import { z } from "zod";

z.config({ jitless: true });
