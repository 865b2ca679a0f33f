import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST } from '../../support/folders';
import { messageEvents } from '../../support/model-wire';
import { Project } from '../../support/project';
import { blocked, FAILING, read, TASK } from '../../support/sample-project';
import { closeServers, refusal, startService, stream } from '../models/service';

function signed({ name, args }, signature) {
  const blocks = [
    { type: 'thinking', thinking: 'Hm.', signature },
    { type: 'tool_use', id: 'toolu_1', name, input: args },
  ];
  return stream(...messageEvents(blocks, 'tool_use', { cache_read_input_tokens: 990 }));
}

describe('the command line with --api anthropic', () => {
  afterEach(closeServers);

  it('leaves the SDK out of the bundles that everybody loads', () => {
    const holdsSdk = (file) => readFileSync(join(DIST, file), 'utf8').includes('anthropic-version');

    assert.deepEqual(['cli.js', 'app.js', 'libraries/anthropic-sdk.js'].map(holdsSdk), [
      false,
      false,
      true,
    ]);
  });

  it('names a wrong model once', async () => {
    const { endpoint } = await startService([refusal(404, 'Unknown.')]);
    const model = ['--api', 'anthropic', '--base-url', endpoint.baseUrl, '--model', 'typo'];

    const { stdout, stderr } = await new Project(FAILING).cli('fix', TASK, ...model);

    assert.equal((stderr + stdout).match(/model name "typo"/g).length, 1);
  });

  it('counts cached tokens, and keeps the level and the thinking for a resumed run', async () => {
    const project = new Project(FAILING);
    const { endpoint, requests } = await startService([
      signed(read('README.md'), 'a'),
      signed(blocked, 'b'),
    ]);
    const model = [
      '--api',
      'anthropic',
      '--base-url',
      endpoint.baseUrl,
      '--model',
      'm',
      '--reasoning',
      'high',
    ];
    const prices = ['--input-price', '1000', '--cached-price', '0', '--output-price', '0'];

    const { result } = await project.cli('fix', TASK, '--json', ...model, ...prices);
    await project.cli('resume', '--message', 'Go on.');

    assert.deepEqual(result.usage, { inputTokens: 2000, outputTokens: 40, cachedTokens: 1980 });
    assert.equal(result.cost, 0.02);
    const { body, text } = requests[2];
    assert.equal(body.output_config.effort, 'high');
    assert.match(text, /"signature":"a".*"signature":"b"/);
  });
});
