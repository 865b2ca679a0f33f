import assert from 'node:assert/strict';
import * as z from 'zod';
import { type Tool, Toolbox, toolboxFor } from '../../../src/core/tools';
import { startedState } from '../../support/run-state';

const builtIn = () => toolboxFor({ log: { state: startedState() }, host: {} });
const callOf = (name, json = '{}') => ({ id: 'call', name, arguments: json });

describe('a toolbox', () => {
  it('gives a sub-agent only the tools that read', () => {
    assert.deepEqual(builtIn().readOnly().names, ['read_file', 'list_files', 'search']);
  });

  it('counts neither notes nor a proposal as work', () => {
    const toolbox = builtIn();

    const idle = toolbox.names.filter((name) => !toolbox.countsAsWork(callOf(name)));

    assert.deepEqual(idle, ['update_notes', 'finish']);
  });

  it('takes a call of an unknown tool for work that need not wait', () => {
    const call = callOf('open_file');

    assert.deepEqual([builtIn().timingOf(call), builtIn().countsAsWork(call)], ['parallel', true]);
  });

  it('finds a summary only in a call that gives one', () => {
    const toolbox = builtIn();

    assert.equal(toolbox.summaryIn(callOf('finish', '{"summary": "Half done."}')), 'Half done.');
    assert.equal(toolbox.summaryIn(callOf('finish', '{"summary": "cut o')), undefined);
    assert.equal(toolbox.summaryIn(callOf('search', '{"summary": "No."}')), undefined);
  });

  it('leaves keywords out of a schema, and keeps the parameters that are named like them', () => {
    const input = z.object({
      default: z.string().max(9).default('a'),
      limits: z.array(z.object({ maximum: z.number().max(9) })),
    });

    const [spec] = new Toolbox([
      { name: 'set', description: '', input } as unknown as Tool,
    ]).specs();

    assert.deepEqual(spec.parameters, {
      type: 'object',
      properties: {
        default: { type: 'string' },
        limits: {
          type: 'array',
          items: {
            type: 'object',
            properties: { maximum: { type: 'number' } },
            required: ['maximum'],
          },
        },
      },
      required: ['limits'],
    });
  });
});
