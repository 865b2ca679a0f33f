import assert from 'node:assert/strict';
import { classifyEditorError, isCutOffReply } from '../../../src/extension/models/editor-errors';
import { azureBaseUrl, servicesWithKey } from '../../../src/extension/models/services';

describe("Copilot's errors", () => {
  const named = (name, message) => Object.assign(new Error(message), { name });

  for (const [error, kind] of [
    [named('ChatQuotaExceeded', 'You have reached your monthly chat messages limit.'), 'quota'],
    [named('ChatRateLimited', 'Please wait.'), 'rate-limit'],
    [new Error('Request Failed: 400 {"error":{"message":"Bad Request"}}'), 'bad-request'],
    [new Error('Request Failed: 400 prompt is too long'), 'context-overflow'],
    [new Error('Filtered by Responsible AI Service'), 'bad-request'],
    [new Error('Request Failed: 408 Timeout'), 'server'],
    [new Error('Server error. Stream terminated'), 'server'],
  ]) {
    it(`takes "${error.message}" as ${kind}`, () => {
      assert.equal(classifyEditorError(error, 'copilot/m').kind, kind);
      assert.equal(isCutOffReply(error), false);
    });
  }

  it('takes a long, filtered or garbled reply as one that was cut off', () => {
    for (const text of [
      'Response too long.',
      'Response got filtered.',
      'Invalid JSON for tool call',
    ])
      assert.ok(isCutOffReply(new Error(text)), text);
  });
});

describe('the services of the picker', () => {
  it("makes Azure's v1 address of whatever its portal shows", () => {
    for (const path of [
      '',
      '/ ',
      '/openai/v1/',
      '/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview',
      '/api/projects/mine',
    ]) {
      assert.equal(
        azureBaseUrl(`https://shop.openai.azure.com${path}`),
        'https://shop.openai.azure.com/openai/v1',
      );
    }
  });

  it('fills the present address in under one service alone', () => {
    for (const [present, label] of [
      ['https://api.anthropic.com/v1', 'Anthropic'],
      ['https://shop.openai.azure.com/openai/v1', 'Azure OpenAI'],
      ['https://gateway.test/v1', 'Another endpoint'],
    ]) {
      const holders = servicesWithKey(present).filter(({ baseUrl }) => baseUrl === present);

      assert.deepEqual(
        holders.map((service) => service.label),
        [label],
      );
    }
  });
});
