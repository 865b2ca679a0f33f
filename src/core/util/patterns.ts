/** A regular expression that matches just this text, in JavaScript, ripgrep and Go alike. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
