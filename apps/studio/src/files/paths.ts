// A project's paths: from its top, with slashes.

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const isWithin = (path: string, place: string) =>
  path === place || path.startsWith(`${place}/`);

export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersAbove(folder), folder] : [];
}
