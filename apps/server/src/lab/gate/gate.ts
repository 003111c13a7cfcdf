// Every request passes here first: who asks, whether such a person may, and whether they ask too much.

import type { FastifyInstance, FastifyRequest } from "fastify";
import { Refusal, unauthenticated } from "../../refusal.ts";
import type { Lab } from "../lab.ts";
import type { Person } from "../store/people.ts";
import type { Connection } from "./connections.ts";
import { sessionOf } from "./cookie.ts";

/** `files` are the page's own, which are public and are not counted. */
type Audience = "files" | "anyone" | "members" | "teachers";

declare module "fastify" {
  interface FastifyContextConfig {
    audience?: Audience;
  }
  interface FastifyRequest {
    person: Person | undefined;
  }
}

/** Every route of a lab has one of these as its options. Whose data it reaches is for access.ts. */
export const forFiles = { config: { audience: "files" } } as const;
export const forAnyone = { config: { audience: "anyone" } } as const;
export const forMembers = { config: { audience: "members" } } as const;
export const forTeachers = { config: { audience: "teachers" } } as const;

export function personOf({ person }: FastifyRequest): Person {
  if (!person)
    throw unauthenticated("Cookie", "You are signed out. Sign in with your return code.");
  return person;
}

/** One IPv6 customer has a whole /64. */
export function clientOf({ ip = "" }: FastifyRequest): string {
  if (!ip.includes(":") || ip.includes(".")) return ip;
  const [head = [], tail = []] = ip.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(8 - head.length - tail.length, 0)).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).join(":");
}

export const askerOf = (request: FastifyRequest) => request.person?.id ?? clientOf(request);

/** The route, or for a project's own routes the path within it. */
export function pathOf({ params, routeOptions }: FastifyRequest): string {
  const inner = (params as Record<string, string>)["*"];
  return inner === undefined ? (routeOptions.url ?? "") : `/api/${inner}`;
}

/** The routes that cost most while they are open. */
const countedApart = new Map<string, Connection["kind"]>([
  ["/api/builds", "builds"],
  ["/api/lab/projects/:project/grade", "gradings"],
  ["/api/project", "downloads"],
  ["/api/export", "downloads"],
]);

function kindOf(request: FastifyRequest): Connection["kind"] {
  return request.ws ? "socket" : (countedApart.get(pathOf(request)) ?? "request");
}

export function addGate(app: FastifyInstance, lab: Lab): void {
  app.decorateRequest("person", undefined);
  app.addHook("onRoute", ({ url, config }) => {
    if (!config?.audience) throw new Error(`The route ${url} does not say whom it is for.`);
  });

  app.addHook("onRequest", async (request, reply) => {
    const { audience } = request.routeOptions.config;
    if (audience === "files" || request.is404) return;
    const session = sessionOf(request);
    const id = session && lab.sessions.holderOf(session);
    request.person = id ? lab.people.find(id) : undefined;
    const asker = askerOf(request);
    lab.rates.request(asker);
    if (audience !== "anyone" && personOf(request).classId !== null && audience === "teachers") {
      throw new Refusal(403, "That is for teachers.");
    }
    lab.connections.add({
      asker,
      session,
      via: (request.params as { project?: string }).project,
      kind: kindOf(request),
      stream: request.ws ? request.raw.socket : reply.raw,
    });
  });
}
