/** A server with no reasoning parser leaves the model's thoughts at the start of its text. */
const THOUGHTS = [
  /^\s*<(think|thinking|thought)>[^]*?(<\/\1>\s*|$)/,
  // The chat template has written the opening tag.
  /^(?![^]*<think>)([^]*?\n)?<\/think>(\s*\n|\s*$)/,
];

/** What the reply says, as opposed to what the model thought. */
export function withoutThoughts(text: string): string {
  const thoughts = THOUGHTS.find((pattern) => pattern.test(text));
  return thoughts ? text.replace(thoughts, '') : text;
}
