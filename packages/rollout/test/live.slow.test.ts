// Real processes, sockets and a VM, rolled out under steady calls.

import { formatToken, mint } from "@ambience/caplets";
import { LiveCluster } from "@ambience/live-cluster";
import type { CallOutcome, CallRequest } from "@ambience/wasm-node";
import { expect, type TestContext, test } from "vitest";
import { keyring } from "../../../kernel/test/support/projects.ts";
import { liveSite } from "../src/index.ts";
import { Counter, clean, note, type Prepared, prepare, tickets } from "./support/counting.ts";

const rowOf = (...[a, b, c]: string[]) => `networks: { ab: { kind: udp }, bc: { kind: udp } }
nodes:
  a: { platform: ${a}, networks: [ab] }
  b: { platform: ${b}, networks: [ab, bc] }
  c: { platform: ${c}, networks: [bc] }
`;

const moveOn = (site: string, from: string, to: string) =>
  prepare(
    tickets(site, ["p in a > x", `x in ${from}`]),
    tickets(site, ["p in a > x", `x in ${to}`]),
    false,
  );

/** A VM may take its time to boot on a busy machine. */
const PATIENT_MICROS = 60_000_000;

async function started(
  { from, first }: Prepared,
  { onTestFinished }: TestContext,
  withinMicros?: number,
) {
  const counter = new Counter(withinMicros);
  const { onEvent } = counter;
  const cluster = await LiveCluster.start({ plan: from.plan, images: first, keyring, onEvent });
  onTestFinished(() => cluster.stop());
  const identities = async () =>
    new Map(
      await Promise.all(
        ["a", "b", "c"].map(async (node) => [node, await cluster.identityOf(node)] as const),
      ),
    );
  return { cluster, counter, identities, site: liveSite(cluster) };
}

const hosts = rowOf("nodejs", "linux", "nodejs");

test.for([
  ["From `linux`, which then forwards, to `nodejs`", hosts, "b", "c"],
  ["Off its client's `linux` node", rowOf("linux", "nodejs", "linux"), "a", "c"],
  ["From a VM, which then forwards, to `linux`", rowOf("nodejs", "x86-64-vm", "linux"), "b", "c"],
])("no call fails or runs twice: %s", async ([title, nodes, from, to], context) => {
  const prepared = await moveOn(nodes, from, to);
  const { counter, identities, site } = await started(prepared, context, PATIENT_MICROS);
  const { result, counts } = await counter.rollOut(site, prepared, ["p"]);
  note(title, [counts]);
  expect(result.failure).toBeUndefined();
  expect(counts, `${counts.errors}`).toMatchObject(clean);
  // How many more there are depends on how busy the machine is.
  expect(counts.calls).toBeGreaterThan(2 * prepared.rollout.waves.length);
  expect(await identities()).toEqual(prepared.after);
});

test("a REST export follows its instance off the node", async (context) => {
  const prepared = await moveOn(`${hosts}exports: { x: { via: a } }\n`, "a", "c");
  const { cluster, counter, site } = await started(prepared, context);
  const [{ url }] = cluster.exports;
  const headers = { Authorization: `Bearer ${formatToken(mint(keyring, "x"))}` };
  const call = async (request: CallRequest): Promise<CallOutcome> => {
    const [began, body] = [site.now(), JSON.stringify(request.with)];
    const response = await fetch(`${url}/take`, { method: "POST", headers, body });
    const [value, micros] = [await response.json(), site.now() - began];
    return response.ok ? { ok: true, value, micros } : { ok: false, error: value.error, micros };
  };
  const { result, counts } = await counter.rollOut({ ...site, call }, prepared, ["x"]);
  note("Off the node that exports it, called by REST", [counts]);
  expect(result.state).toBe("finished");
  expect(counts, `${counts.errors}`).toMatchObject(clean);
});

test("the same move with no stages loses calls", async (context) => {
  const prepared = await moveOn(hosts, "b", "c");
  const { cluster, counter, site } = await started(prepared, context);
  const { counts } = await counter.count(site, ["p"], async (calls) => {
    for (const { node, identity, bytes } of prepared.release.toReversed()) {
      const restarting = cluster
        .replace(node, { plan: prepared.to.plan, image: bytes.image, identity })
        .then(() => cluster.restart(node));
      await Promise.all([restarting, calls.wait(300_000)]);
    }
  });
  note("The first, by plain restarts", [counts]);
  expect(counts.failed).toBeGreaterThan(0);
  expect(counts.twice).toBe(0);
});

test("an unhealthy release is rolled back on every node", async (context) => {
  const prepared = await moveOn(hosts, "b", "c !0");
  const { cluster, counter, identities, site } = await started(prepared, context);
  const { result, counts } = await counter.rollOut(site, prepared, ["p"]);
  note("A release that crashes on every call", [counts]);
  expect(result).toMatchObject({
    state: "rolled-back",
    stranded: [],
    failure: { kind: "crashed", node: "c" },
  });
  expect(counts.twice).toBe(0);
  expect(await identities()).toEqual(prepared.before);
  const after = await cluster.call({ instance: "p", procedure: "take", with: { ticket: 1e6 } });
  expect(after).toMatchObject({ ok: true });
});
