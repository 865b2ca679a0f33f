/** How chat templates wrap a call. The marks reach the text when the server fails to parse it. */
const CALL_MARKUP = [
  /<tool_call>/,
  /<function=\w/,
  /<function_calls>/,
  /<invoke name=/,
  /\[TOOL_CALLS\]/,
  /<\|python_tag\|>/,
  /<\|tool_calls?[_|]/,
  /<｜tool▁call/,
  /\bto=functions\./,
  /\{\s*"name" ?: *"\w+",\s*"arguments" ?:/,
];

/** These count only if their first group is the name of a tool. */
const NAMED_CALLS = [
  // {"name": "read_file", …}
  /["'](?:name|tool|tool_name|function|action)["'] ?: *["'](?:functions\.)?(\w+)["']/g,
  // {"read_file": {…}}
  /\{\s*"(\w+)" ?: *\{/g,
  // read_file(path="…"), at the start of a line
  /^[ \t[`]*(?:functions\.)?(\w+)(?:\(\s*(?:[{"']|\w+ ?[=:]|\)[\]`]*$)| *\{\s*")/gm,
  // <read_file>
  /^[ \t]*<(\w+)[ >]/gm,
];

/** Whether a reply with no call tried to make one in its text. Naming a tool does not count. */
export function looksLikeToolCall(text: string, toolNames: string[]): boolean {
  if (CALL_MARKUP.some((markup) => markup.test(text))) return true;
  const matches = NAMED_CALLS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.some(([, name = '']) => toolNames.includes(name));
}
