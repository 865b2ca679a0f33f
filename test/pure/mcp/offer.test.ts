import assert from 'node:assert/strict';
import { partsOfServerTool } from '../../../src/core/domain/tool-servers';
import { offerTools } from '../../../src/core/mcp';
import { textOfResult } from '../../../src/core/mcp/result-text';

const tool = (name, schema = {}, more = {}) => ({
  name,
  inputSchema: { type: 'object', ...schema },
  ...more,
});
const specsOf = (...servers) => offerTools(servers, 1e6).offered.map(({ spec }) => spec);
const specOf = (listed) => specsOf({ name: 'one', tools: [listed] })[0];

describe("the model's view of MCP tools", () => {
  it('has names that are valid and unique', () => {
    const long = 'x'.repeat(200);
    const tools = ['a.b', 'a/b', 'a_b', 'a_b', '票', '券', '', `${long}1`, `${long}2`].map((name) =>
      tool(name),
    );

    const names = specsOf({ name: 'my server', tools }, { name: 'my.server', tools }).map(
      ({ name }) => name,
    );

    assert.equal(new Set(names).size, 16);
    for (const name of names) assert.match(name, /^[A-Za-z][\w-]{0,63}$/);
    assert.deepEqual(partsOfServerTool(names[0]), { server: 'my_server', tool: 'a_b' });
    assert.equal(partsOfServerTool('read_file'), undefined);
  });

  it('keeps a schema as it is, with parameters that are named like keywords', () => {
    const properties = {
      default: { type: 'integer', default: 1, minimum: 0 },
      enum: { $ref: '#/$defs/e' },
    };
    const schema = {
      properties,
      required: ['default'],
      additionalProperties: false,
      $defs: { e: { enum: [1] } },
    };

    assert.deepEqual(specOf(tool('t', { ...schema, $schema: 'draft' })).parameters, {
      type: 'object',
      ...schema,
    });
  });

  it('moves what services refuse at the top of a schema into the description', () => {
    const { parameters, description } = specOf(tool('t', { oneOf: [{ required: ['id'] }] }));

    assert.deepEqual(parameters, { type: 'object', properties: {}, additionalProperties: true });
    assert.match(description, /must also fit {"oneOf":\[{"required":\["id"\]}\]}/);
  });

  it('cuts a description, and shows its control characters', () => {
    const { description } = specOf(tool('t', {}, { description: `\x1b[2J${'d'.repeat(1e5)}` }));

    assert.ok(description.length < 2200 && description.includes('\\u001b'));
  });

  it('leaves out what has no room, and lets no server crowd out a smaller one', () => {
    const many = {
      name: 'many',
      tools: Array.from({ length: 500 }, (_, index) => tool(`t${index}`)),
    };
    const few = { name: 'few', tools: [tool('huge', { title: 't'.repeat(1e5) }), tool('small')] };

    const { offered, leftOut } = offerTools([many, few], 1e6);

    assert.deepEqual([offered.length, offered[0].name, leftOut[0].name], [100, 'small', 'huge']);
    assert.equal(offerTools([many], 500).offered.length, 2);
  });

  it('has a result as text, with the rest named', () => {
    const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' } as const;
    const resource = { type: 'resource', resource: { uri: 'file:///a', text: 'A' } } as const;

    assert.equal(
      textOfResult({ content: [image, resource], structuredContent: { n: 1 } }),
      '[image/png data, which is left out]\n[file:///a]\nA\n{"n":1}',
    );
  });
});
