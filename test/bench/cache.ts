// How much of a run's input a service's prompt cache could serve, on each protocol.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { closeServers, startService, stream } from '../integration/models/service';
import { completed, delta, finish, fragment, messageEvents } from '../support/model-wire';
import { Project } from '../support/project';
import { addTest, done, fix, read, TASK, UNCOVERED } from '../support/sample-project';
import { call } from '../support/scripted-model';
import type { Figure } from './measure';

const TURNS = 40;
const PAGE = 120;
/** How many blocks back from a mark Anthropic looks for an earlier one. */
const LOOKBACK = 20;
const BOOK = 'This is a line of a long file, much like the others.\n'.repeat(TURNS * PAGE);
const SUMMARY_ASKED = /Summarise your work/;

function script() {
  const page = (n) => read('book.txt', { start_line: n * PAGE + 1, end_line: (n + 1) * PAGE });
  const turns = Array.from({ length: TURNS }, (_, n) => [page(n)]);
  turns[2] = [call('list_files'), call('search', { pattern: 'discount' })];
  turns[8] = Array.from({ length: 12 }, (_, n) =>
    read('book.txt', { start_line: n + 1, end_line: n + 1 }),
  );
  turns[14] = [call('update_notes', { confirmed: ['The discount is ignored.'] })];
  turns[20] = [addTest];
  turns[21] = [call('run_tests')];
  // This one is rejected.
  turns[22] = [done];
  turns[30] = [fix];
  turns[31] = [call('run_tests')];
  turns[TURNS - 1] = [done];
  return turns;
}

/** For each protocol, a reply that reasons and calls, and the input in the order of its cache. */
const PROTOCOLS = {
  chat: {
    reply: (calls, text) => [
      delta({ reasoning_content: 'Some thought.', content: text }),
      ...calls.map(({ name, args }, index) => fragment({ index }, name, JSON.stringify(args))),
      finish(),
    ],
    blocks: ({ tools, messages }) => [tools, ...messages],
  },
  responses: {
    reply: (calls, text) => [
      completed([
        { type: 'reasoning', summary: [], encrypted_content: 'Some thought.' },
        { type: 'message', content: [{ text }] },
        ...calls.map(({ name, args }) => ({
          type: 'function_call',
          name,
          arguments: JSON.stringify(args),
        })),
      ]),
    ],
    blocks: ({ tools, instructions, input }) => [tools, instructions, ...input],
  },
  anthropic: {
    reply: (calls, text) =>
      messageEvents(
        [
          { type: 'thinking', thinking: 'Some thought.', signature: 'signed' },
          { type: 'text', text },
          ...calls.map(({ name, args }) => ({ type: 'tool_use', name, input: args })),
        ],
        'end_turn',
        { input_tokens: 0 },
      ),
    blocks: ({ tools, system, tool_choice, thinking, output_config, messages }) => [
      tools,
      ...system,
      // A change of these empties the cache of all that follows.
      [tool_choice, thinking, output_config],
      ...messages.flatMap(({ content }) => content),
    ],
    cachesOnlyAtMarks: true,
  },
};

/** The request up to each of its blocks. */
function prefixesOf(blocks) {
  const hash = createHash('sha256');
  let bytes = 0;
  return blocks.map((block = null) => {
    const text = JSON.stringify(block, (key, value) =>
      key === 'cache_control' ? undefined : value,
    );
    bytes += Buffer.byteLength(text);
    return {
      key: hash.update(text).copy().digest('hex'),
      bytes,
      isMarked: Boolean(block?.cache_control),
    };
  });
}

function cachedShare(bodies, { blocks, cachesOnlyAtMarks = false }) {
  const cache = new Set();
  let [cached, total] = [0, 0];
  for (const body of bodies) {
    const prefixes = prefixesOf(blocks(body));
    const isLookedUp = (index) =>
      !cachesOnlyAtMarks ||
      prefixes.slice(index, index + LOOKBACK).some(({ isMarked }) => isMarked);
    cached +=
      prefixes.findLast(({ key }, index) => cache.has(key) && isLookedUp(index))?.bytes ?? 0;
    total += prefixes.at(-1).bytes;
    for (const { key, isMarked } of prefixes) if (isMarked || !cachesOnlyAtMarks) cache.add(key);
  }
  return { cached, total };
}

async function figureFor(api, name, flags, least = undefined): Promise<Figure> {
  const protocol = PROTOCOLS[api];
  const turns = script();
  const answer = (response) => {
    const calls = SUMMARY_ASKED.test(service.requests.at(-1).text) ? [] : turns.shift();
    stream(...protocol.reply(calls, 'I am going through the book.'))(response);
  };
  const service = await startService([answer]);
  const model = ['--api', api, '--base-url', service.endpoint.baseUrl, '--model', 'scripted'];
  const project = new Project({ ...UNCOVERED, 'book.txt': BOOK });

  const { result } = await project.cli('fix', TASK, '--json', ...model, ...flags);
  closeServers();

  assert.deepEqual([result.stopReason, result.counts.turns], ['finished', TURNS]);
  const { cached, total } = cachedShare(
    service.requests.map(({ body }) => body),
    protocol,
  );
  const size = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
  const basis = `${size(cached)} of ${size(total)}`;
  return { name: `${name}, \`${api}\``, value: (100 * cached) / total, unit: '%', least, basis };
}

export async function cacheBenchmark(): Promise<Figure[]> {
  const figures = [];
  for (const api of Object.keys(PROTOCOLS)) {
    figures.push(await figureFor(api, `Cacheable input of ${TURNS} turns`, [], 90));
  }
  for (const api of Object.keys(PROTOCOLS)) {
    figures.push(
      await figureFor(api, 'The same in a window of 32,000', ['--context-window', '32000']),
    );
  }
  return figures;
}
