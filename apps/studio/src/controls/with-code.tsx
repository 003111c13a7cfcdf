/** What a message puts between backticks is shown as code. */
export function withCode(text: string) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}
