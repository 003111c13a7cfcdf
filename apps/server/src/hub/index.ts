// A project's field, without a hub's own parts: all that the commands need to see it and ask of it.

export { abandonField, isDeployed } from "./abandoning.ts";
export type { ListenerWishes } from "./agents/address.ts";
export { HubClient, HubGone } from "./control/client.ts";
export { readField, watchField } from "./control/watching.ts";
export { makeDownloadsFolder, readImage, readRelease } from "./downloads.ts";
