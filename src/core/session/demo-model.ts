import type { Model, ModelReply } from '../domain/model';

export const DEMO_TASK = 'The exclude option of pickFiles has no effect. Fix it.';

const TEST = `const assert = require('node:assert');
const { test } = require('node:test');
const { pickFiles } = require('../src/pick');

test('exclude drops matching files', () => {
  assert.deepStrictEqual(pickFiles(['app.js', 'debug.log'], { exclude: ['.log'] }), ['app.js']);
});
`;
const BUG = '  return names.filter((name) => endsWithAny(name, include));';
const FIX =
  '  const exclude = options.exclude ?? [];\n  return names.filter((name) => endsWithAny(name, include) && !endsWithAny(name, exclude));';

const call = (name: string, input: object = {}): ModelReply['calls'][number] => ({
  name,
  arguments: JSON.stringify(input),
});

const STEPS: Pick<ModelReply, 'text' | 'calls'>[] = [
  {
    text: 'I am a scripted model. I will read the code first.',
    calls: [call('read_file', { path: 'src/pick.js' }), call('list_files')],
  },
  {
    text: 'Now I claim success with no fix, as real models sometimes do.',
    calls: [
      call('finish', { status: 'done', summary: 'The exclude option works, and all tests pass.' }),
    ],
  },
  {
    text: 'The checks saw through that. First, a test that shows the bug.',
    calls: [call('write_file', { path: 'test/exclude.test.js', content: TEST }), call('run_tests')],
  },
  {
    text: 'It fails, because `pickFiles` never reads `exclude`.',
    calls: [
      call('edit_file', { path: 'src/pick.js', old_text: BUG, new_text: FIX }),
      call('run_tests'),
    ],
  },
  {
    text: '',
    calls: [
      call('finish', {
        status: 'done',
        summary:
          'pickFiles now drops the names that have an excluded ending. A new test covers it.',
      }),
    ],
  },
];
const PLAN_STEP = {
  text: '',
  calls: [
    call('propose_plan', {
      plan: 'pickFiles never reads its exclude option.\n1. Add a test that shows this.\n2. Drop the names that have an excluded ending.',
      kind: 'fix',
      scope: ['src/pick.js'],
    }),
  ],
};
const NO_SUMMARY = { text: 'I am scripted, and write no summaries.', calls: [], cutOff: false };
const OUT_OF_SCRIPT = {
  text: '',
  calls: [
    call('finish', {
      status: 'blocked',
      summary: 'I am scripted, and my script has ended. Choose a real model to go on.',
    }),
  ],
};

function isForPlan({ name }: { name: string }): boolean {
  return name === 'propose_plan';
}

/** Plays fixed steps on the example project. The checks that judge it are the real ones. */
export function demoModel(): Model {
  return {
    name: 'scripted demo model',
    contextWindow: () => Promise.resolve(undefined),
    complete({ items, tools, textOnly }, { onText }) {
      if (textOnly) return Promise.resolve(NO_SUMMARY);
      const stepsSoFar = items.filter(
        (item) => item.role === 'assistant' && !item.calls.some(isForPlan),
      ).length;
      const hasToPlan = stepsSoFar > 0 && tools.some(isForPlan);
      const step = hasToPlan ? PLAN_STEP : (STEPS[stepsSoFar] ?? OUT_OF_SCRIPT);
      onText(step.text);
      return Promise.resolve({ ...step, cutOff: false });
    },
  };
}
