export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Of a system's error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
