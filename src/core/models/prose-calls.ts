/** The marks with which chat templates wrap a call. They reach the text when the server fails to parse it. */
const CALL_MARKUP =
  /<tool_call>|<function=\w|<function_calls>|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_calls?[_|]|<｜tool▁call|\bto=functions\./;

const CALL_OBJECT = /\{\s*"name" ?: *"\w+",\s*"arguments" ?:/;

/** Whether a reply with no call tried to make one in its text. Merely naming a tool does not count. */
export function looksLikeToolCall(text: string, toolNames: string[]): boolean {
  if (CALL_MARKUP.test(text) || CALL_OBJECT.test(text)) return true;
  const named = [
    /["'](?:name|tool|tool_name|function|action)["'] ?: *["'](?:functions\.)?(\w+)["']/g, // {"name": "read_file", …}
    /\{\s*"(\w+)" ?: *\{/g, // {"read_file": {…}}
    /^[ \t[`]*(?:functions\.)?(\w+)(?:\(\s*(?:[{"']|\w+ ?[=:]|\)[\]`]*$)| *\{\s*")/gm, // read_file(path="…") at the start of a line
    /^[ \t]*<(\w+)[ >]/gm, // <read_file>
  ];
  return named.some((pattern) =>
    [...text.matchAll(pattern)].some(([, name = '']) => toolNames.includes(name)),
  );
}
