import { isLoopback, type Me } from "@ambience/studio-api";

/** Where others reach the lab: as this page did, unless that works only on this computer. */
export function addressForOthers(me: Me): URL {
  const here = new URL(location.origin);
  return me.role === "teacher" && me.address && isLoopback(here) ? new URL(me.address) : here;
}
