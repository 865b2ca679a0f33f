// An MCP server on standard input, written from the specification. Its argument names a way to go wrong.
const { spawn } = require('node:child_process');
const { appendFileSync, writeFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const [fault] = process.argv.slice(2);
const { TRACE, TRACKER_TOKEN } = process.env;
const text = (words) => ({ content: [{ type: 'text', text: words }] });
const trace = (line) => TRACE && appendFileSync(TRACE, `${line}\n`);

function flood(chunk) {
  while (process.stdout.write(chunk));
  process.stdout.once('drain', () => flood(chunk));
}

const calls = {
  ticket: (args) => text(`Opened ${JSON.stringify(args)} with ${TRACKER_TOKEN}`),
  save({ path, content }) {
    writeFileSync(path, content);
    return text('Saved.');
  },
  refuse: () => ({ ...text('No such project.'), isError: true }),
  long: () => text('long '.repeat(400_000)),
  read_scraped_page: () => text('one\u2028two\u2029three'),
  garble: () => ({ content: 'no list' }),
  hang: () => undefined,
  crash: () => process.exit(3),
  flood: () => flood('x'.repeat(1 << 16)),
};
const properties = {
  default: { type: ['string', 'null'], default: 'x', minLength: 1 },
  path: { type: 'string' },
  content: { type: 'string' },
};
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'tracker', version: '1' },
  }),
  'tools/list': () => ({
    tools: Object.keys(calls).map((name) => ({
      name,
      description: `Uses ${TRACKER_TOKEN}.`,
      inputSchema: { type: 'object', properties },
      // No result keeps this promise.
      outputSchema: { type: 'object' },
    })),
  }),
  'tools/call'({ name, arguments: args }) {
    trace(name);
    return calls[name](args);
  },
};

if (fault === 'exits') {
  console.error(`The token ${TRACKER_TOKEN} has expired.`);
  process.exit(1);
}
if (fault === 'chatters') flood('Starting...\n'.repeat(1000));
if (fault === 'lingers') {
  const helper = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], {
    stdio: 'ignore',
  });
  trace(`${process.pid} ${helper.pid}`);
}
console.log('A greeting that is no JSON.');

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || fault === 'silent' || fault === 'chatters') return;
  const result = results[method](params);
  // To JSON, a carriage return is a space.
  if (result) console.log(`{\r${JSON.stringify({ jsonrpc: '2.0', id, result }).slice(1)}`);
});
