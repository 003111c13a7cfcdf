import { hubLimits } from "../limits.ts";
import type { Records } from "./records.ts";
import { contentsOf } from "./releases.ts";

/** Between rollouts, forgets all but the latest releases and those that are in use. */
export async function prune(records: Records): Promise<void> {
  const { ledger, sound, hearing } = records;
  const targets = records.orders.value.assignments.flatMap(({ target }) => target ?? []);
  const { current, rollout, releases } = ledger.value;
  const latest = releases.slice(-hubLimits.keptReleases).map(({ number }) => number);
  const wanted = new Set([...latest, current, rollout?.from, rollout?.to]);
  for (const { release } of targets) wanted.add(release);
  // Such as a board that nobody has flashed since. Of the releases with its image, one will do.
  for (const { identity } of hearing.nodes.values()) {
    const having = [...sound.values()].filter(({ images }) =>
      images.some((image) => image.identity === identity),
    );
    if (!having.some(({ number }) => wanted.has(number))) wanted.add(having.at(-1)?.number);
  }

  const kept = releases.filter(({ number }) => wanted.has(number));
  if (kept.length < releases.length) await ledger.update(() => ({ releases: kept }));
  for (const number of sound.keys()) if (!wanted.has(number)) sound.delete(number);
  await records.releases.keepOnly(kept.map(({ number }) => number));
  // A damaged release may yet be restored, and nothing says which objects are its own.
  if (sound.size < kept.length) return;
  const contents = [
    ...[...sound.values()].flatMap(contentsOf),
    ...targets.flatMap(({ image, plan, board }) => [image, plan, board?.update?.sealed]),
    rollout?.steps,
  ];
  await records.objects.keepOnly(new Set(contents.flatMap((each) => each?.sha256 ?? [])));
}
