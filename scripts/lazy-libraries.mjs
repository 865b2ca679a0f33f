// Large libraries are files of their own beside the bundles, which only those who use them pay to parse.

/** `exports` are all the names that the source takes from each module. */
export const LAZY_LIBRARIES = [
  {
    file: 'anthropic-sdk.js',
    exports: { '@anthropic-ai/sdk/client': ['BaseAnthropic'] },
  },
  {
    file: 'mcp-client.js',
    exports: {
      '@modelcontextprotocol/client': [
        'Client',
        'deserializeMessage',
        'ProtocolError',
        'SdkError',
        'SdkErrorCode',
        'SdkHttpError',
        'SSEClientTransport',
        'SseError',
        'StreamableHTTPClientTransport',
      ],
    },
  },
  {
    file: 'mcp-server.js',
    exports: {
      '@modelcontextprotocol/server': ['McpServer'],
      '@modelcontextprotocol/server/stdio': ['serveStdio'],
    },
  },
];

/** The source of a library's file. */
export function entryOf({ exports }) {
  return Object.entries(exports)
    .map(([module, names]) => `export { ${names.join(', ')} } from '${module}';`)
    .join('\n');
}

/** An esbuild plugin that points each import of such a library at its file. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(bundler) {
    const namespace = 'lazy-library';
    for (const { file, exports } of LAZY_LIBRARIES) {
      const filter = new RegExp(`^(${Object.keys(exports).join('|')})$`);
      bundler.onResolve({ filter }, () => ({ path: `./${file}`, namespace }));
    }
    // Through `require`, so that Node's loader of ES modules need not start.
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
    bundler.onResolve({ filter: /./, namespace }, ({ path }) => ({ path, external: true }));
  },
};

/** An esbuild plugin that leaves out the MCP SDK's copy of Ajv, since no JSON Schema is checked here. */
export const withoutAjv = {
  name: 'without-ajv',
  setup(bundler) {
    const namespace = 'without-ajv';
    const contents = `
      export { default as process } from 'node:process';
      export const CORS_IS_POSSIBLE = false;
      export class DefaultJsonSchemaValidator {}`;
    const filter = /^@modelcontextprotocol\/\w+\/_shims$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace }));
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents }));
  },
};
