import { openExistingDatabase } from "./disk/data-folder.ts";
import { labLimits } from "./limits.ts";
import { People } from "./store/people.ts";
import { Sessions } from "./store/sessions.ts";

/** The secret of a one-time link: for a new teacher, or to let the named one back in. */
export async function newTeacherLink(directory: string, who: string | undefined): Promise<string> {
  const db = await openExistingDatabase(directory);
  try {
    const teachers = new People(db).inClass(null);
    const named = teachers.filter(({ id, name }) => who === name || who === id);
    if (who !== undefined && named.length !== 1) {
      const known = teachers.map(({ id, name }) => `\n  ${id}  ${name}`).join("") || " none";
      throw new Error(`Give the name or the id of one teacher. The lab has:${known}`);
    }
    return new Sessions(db, labLimits).newTeacherLink(named[0]?.id ?? null);
  } finally {
    db.close();
  }
}
