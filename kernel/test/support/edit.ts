/** Changes a project in place. It refuses to find nothing, since the test would then try nothing. */
export function edit(
  files: Map<string, string>,
  from: string | RegExp,
  to: string,
  path = "deployment.yaml",
): Map<string, string> {
  const text = files.get(path) ?? "";
  const isFound = typeof from === "string" ? text.includes(from) : from.test(text);
  if (!isFound) throw new Error(`${path} no longer has ${from}`);
  return files.set(path, text.replace(from, to));
}
