/** docs/limits.md has these as a table. */
export const liveLimits = {
  /** People's own clusters. Each person has one. */
  clusters: 40,
  meshes: 20,
  /** What one tab may send, and the nodes that one cluster has on the server. */
  bytesPerSecond: 1 << 20,
  meshBytesPerSecond: 4 << 20,
  /** The texts of a mesh's project, which every sitter gets a copy of. */
  meshBytes: 2 << 20,
  /** A seat's calls from the page to the mesh's exports. */
  openCalls: 8,
  argumentBytes: 16 << 10,
  /** With nobody in a mesh for this long, its process ends until someone comes. */
  idleMinutes: 30,
};
export type LiveLimits = typeof liveLimits;
