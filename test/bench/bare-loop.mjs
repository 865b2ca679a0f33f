// The least that a journalling agent can do in a turn: one request, one file operation, one flushed line.
// Usage: node bare-loop.mjs URL FIRST_REQUEST_FILE JOURNAL
import { open, readFile, writeFile } from 'node:fs/promises';

const [url, firstRequest, journalPath] = process.argv.slice(2);
const body = JSON.parse(await readFile(firstRequest, 'utf8'));
const journal = await open(journalPath, 'a');

for (;;) {
  const response = await fetch(`${url}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const [call] = JSON.parse(/^data: (.*)/.exec(await response.text())[1]).choices[0].delta
    .tool_calls;
  if (call.function.name === 'finish') break;
  const { path, old_text, new_text } = JSON.parse(call.function.arguments);
  let content = await readFile(path, 'utf8');
  if (call.function.name === 'edit_file')
    content = await writeFile(path, content.replace(old_text, new_text)).then(
      () => `Edited ${path}.`,
    );
  await journal.appendFile(`${JSON.stringify({ call, content })}\n`);
  await journal.datasync();
  body.messages.push(
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: call.id, content },
  );
}
await journal.close();
