// About how wide the canvas's fonts set a text, erring on the wide side.

import { sum } from "@ambience/basics";

/** In em, for Inter at its boldest here. */
function advanceOf(character: string): number {
  if ("ijlI.,:;'|! ·".includes(character)) return 0.3;
  if ("frt-_()1".includes(character)) return 0.48;
  if ("mwMW%→".includes(character)) return 1.02;
  return character === character.toLowerCase() ? 0.64 : 0.76;
}

export function textWidth(text: string, fontSize: number): number {
  return sum([...text].map(advanceOf)) * fontSize;
}

export function codeWidth(text: string, fontSize: number): number {
  return text.length * 0.61 * fontSize;
}

/** The least width on the grid that holds all of `needs`. Past `most`, texts are cut short. */
export function widthFor(needs: number[], least: number, most: number): number {
  return Math.min(most, Math.ceil(Math.max(least, ...needs) / 8) * 8);
}
