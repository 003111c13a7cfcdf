type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** Whether a press is the one that a binding such as "Mod+Shift+Z" names. */
export function isPressOf(binding: string, press: KeyPress): boolean {
  const [key = "", ...modifiers] = binding.split(/\+(?!$)/).reverse();
  // Keyboards differ in which signs need Shift, or a Mac's Option.
  const isSign = /^[^\p{L}\d]$/u.test(key);
  // A letter's key types something else with Option, or in another alphabet. So does a digit's with Shift.
  const isOtherLetter = press.altKey || /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(press.key);
  const isByPlace = /^\d$/.test(key) || (isOtherLetter && /^[A-Z]$/.test(key));
  const pressed = isByPlace ? press.code.replace(/^(Key|Digit)/, "") : press.key;
  return (
    (pressed === " " ? "space" : pressed.toLowerCase()) === key.toLowerCase() &&
    modifiers.includes("Mod") === (press.ctrlKey || press.metaKey) &&
    (isSign || modifiers.includes("Alt") === press.altKey) &&
    (isSign || modifiers.includes("Shift") === press.shiftKey)
  );
}

/** A binding as this computer's keyboard spells it. */
export function keyName(binding: string): string {
  return binding.replace("Mod", /Mac/.test(navigator.platform) ? "⌘" : "Ctrl").replace("Arrow", "");
}
