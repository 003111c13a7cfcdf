/** Its message tells the user why. */
export class RenameRefused extends Error {}
