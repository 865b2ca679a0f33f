// How responsive the editor stays through a long run with a scripted model. Alone: npx tsx test/bench/panel.ts
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openWorkbench, stopEditor } from '../e2e/support/editor';
import { eventually } from '../e2e/support/workbench';
import { tempFolder, tempRepo } from '../support/folders';
import {
  done,
  FAILING,
  fix,
  read,
  runTests,
  SOURCE_PATH,
  TASK,
  testFile,
} from '../support/sample-project';
import { say, startScriptedModel } from '../support/scripted-model';

const TURNS = 500;
const TURNS_A_SECOND = 5;
const LOG_LINES = 100_000;
const TARGET_MS = 100;
const RUN_TIMEOUT_MS = 10 * 60_000;

/** Prints in bursts, so that the log streams for a few seconds. */
const NOISY_TEST = `test('prints a long log', async () => {
  for (let line = 1; line <= ${LOG_LINES}; line++) {
    console.log('line ' + line + ' of a long test log');
    if (line % 1000 === 0) await new Promise((resolve) => setTimeout(resolve, 30));
  }
});`;

/** An extension that shares the host's event loop, and so feels each of its pauses. */
const PAUSE_METER = {
  'package.json': JSON.stringify({
    name: 'pause-meter',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'meter.js',
    extensionKind: ['workspace'],
    contributes: {
      commands: [
        { command: 'meter.start', title: 'Start the meter' },
        { command: 'meter.read', title: 'Read the meter' },
      ],
    },
  }),
  'meter.js': `const { commands } = require('vscode');
    const delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    exports.activate = () => {
      commands.registerCommand('meter.start', () => delays.enable());
      commands.registerCommand('meter.read', () => require('node:fs').writeFileSync(__dirname + '/pause.json', JSON.stringify(delays.max / 1e6)));
    };`,
};

const WATCH_FRAMES = `{
  let last = performance.now();
  globalThis.longestFrame = 0;
  requestAnimationFrame(function tick() {
    longestFrame = Math.max(longestFrame, performance.now() - last);
    last = performance.now();
    requestAnimationFrame(tick);
  });
}`;

function script() {
  const reading = Array.from({ length: TURNS - 3 }, (_, index) => [
    say(`Step ${index + 1}: **reading on** in \`notes.txt\`.\n\n- one line\n- at a time`),
    read('notes.txt', { start_line: index + 1, end_line: index + 1 }),
  ]);
  return paced([...reading, [read(SOURCE_PATH), fix], runTests, done]);
}

/** Holds each reply back until it is due, counted from the one before. */
function paced(replies) {
  let due = 0;
  return replies.map((reply) => async () => {
    due = Math.max(performance.now(), due + 1000 / TURNS_A_SECOND);
    await sleep(Math.max(0, due - performance.now()));
    return reply;
  });
}

/**
 * Watches the log as it streams, then pages back through the turns and opens the evidence. Nothing
 * is found by its role: that search runs in the page, and would count as a long frame.
 */
async function useThePanel({ panel }) {
  await panel.getByTestId('composer').fill(TASK);
  await panel.getByTestId('composer').press('Enter');
  await panel.getByTestId('live').locator('button').click({ timeout: RUN_TIMEOUT_MS });
  await panel.locator('[aria-label="Live output"]').waitFor();
  await panel
    .getByTestId('verdict')
    .filter({ hasText: /^verified$/ })
    .waitFor({ timeout: RUN_TIMEOUT_MS });

  for (const turn of [TURNS - 30, TURNS - 45, TURNS - 60]) {
    await panel.locator('.paging button').first().click();
    await panel.locator(`[data-turn="${turn}"]`).waitFor();
  }
  await panel.getByTestId('tally').locator('button').first().click();
  const row = panel.locator('[data-check="tests-pass"]');
  for (const hasText of ['Tests pass', 'Whole suite', 'Output'])
    await row.locator('button[aria-expanded]', { hasText }).first().click();
  await row.locator('[aria-label="Output"]').waitFor();
}

export async function panelBenchmark(): Promise<
  { name: string; value: number; unit: string; target: number }[]
> {
  const model = await startScriptedModel(script());
  const notes = Array.from({ length: TURNS }, (_, index) => `note ${index}\n`).join('');
  const folder = tempRepo({
    ...FAILING,
    'notes.txt': notes,
    'test/noisy.test.js': testFile(NOISY_TEST),
  });
  const meter = tempFolder(PAUSE_METER);
  const limits = {
    'proofloop.maxTurns': TURNS,
    'proofloop.maxToolCalls': 2 * TURNS,
    'proofloop.maxTokens': 1e9,
    'proofloop.contextWindow': 1e6,
  };
  try {
    const bench = await openWorkbench(
      folder,
      { 'proofloop.baseUrl': model.url, 'proofloop.model': 'scripted', ...limits },
      { developed: [meter] },
    );
    await bench.command('Agent: Show panel');
    await bench.panel.getByTestId('welcome').waitFor();
    await bench.command('Start the meter');
    const frames = [
      bench.page,
      await (await bench.panel.locator('body').elementHandle()).ownerFrame(),
    ];
    for (const frame of frames) await frame.evaluate(WATCH_FRAMES);

    await useThePanel(bench);

    const longestFrame = Math.max(
      ...(await Promise.all(frames.map((frame) => frame.evaluate<number>('longestFrame')))),
    );
    await bench.command('Read the meter');
    const longestPause = await eventually(() =>
      JSON.parse(readFileSync(join(meter, 'pause.json'), 'utf8')),
    );
    return [
      {
        name: 'Longest frame, 500 turns at five a second and a 100,000-line log',
        value: Math.round(longestFrame),
        unit: 'ms',
        target: TARGET_MS,
      },
      {
        name: 'Longest pause of the extension host, in the same run',
        value: Math.round(longestPause),
        unit: 'ms',
        target: TARGET_MS,
      },
    ];
  } finally {
    model.close();
    await stopEditor();
  }
}

if (require.main === module) panelBenchmark().then(console.table);
