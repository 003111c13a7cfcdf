/** For names that the planner has checked. */
export function named<T extends { name: string }>(items: readonly T[], name: string): T {
  const found = items.find((item) => item.name === name);
  if (!found) throw new Error(`The plan has nothing named ${name}.`);
  return found;
}
