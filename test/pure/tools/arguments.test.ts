import assert from 'node:assert/strict';
import * as z from 'zod';
import { type Tool, toolboxFor } from '../../../src/core/tools';
import { parseArguments } from '../../../src/core/tools/arguments';
import { startedState } from '../../support/run-state';

const { tools } = toolboxFor({ log: { state: startedState() }, host: {} });
const finish = tools.find(({ name }) => name === 'finish');

describe('parseArguments', () => {
  it('refuses an unknown argument by name, for every tool', () => {
    for (const tool of tools) {
      assert.throws(() => parseArguments(tool, '{"dry_run": true}'), /`dry_run`/, tool.name);
    }
  });

  it('names one inside a list, even a list that was written as a string', () => {
    const list = [{ check: 'a', reason: 'b', constructor: 'c' }];
    for (const cannot_meet of [list, JSON.stringify(list)]) {
      const json = JSON.stringify({ status: 'done', summary: '', cannot_meet });

      assert.throws(() => parseArguments(finish, json), /`cannot_meet\.0\.constructor`/);
    }
  });

  it('takes any key where the schema does', () => {
    const input = z.object({ env: z.record(z.string(), z.string()), more: z.looseObject({}) });
    const given = { env: { A: 'b' }, more: { c: 1 } };

    assert.deepEqual(parseArguments({ input } as unknown as Tool, JSON.stringify(given)), given);
  });
});
