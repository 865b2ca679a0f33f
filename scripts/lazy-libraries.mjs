// Large libraries are files of their own beside the bundles, which only those who use them pay to parse.

export const LIBRARIES_FOLDER = 'libraries';

/** `exports` are all the names that the source takes from each module. */
export const LAZY_LIBRARIES = [
  {
    file: 'anthropic-sdk.js',
    exports: { '@anthropic-ai/sdk/client': ['BaseAnthropic'] },
  },
  { file: 'encodings.js', exports: { 'iconv-lite': ['decode', 'encode'] } },
  { file: 'openai-sdk.js', exports: { 'openai/client': ['OpenAI'] } },
  {
    file: 'proxies.js',
    exports: { 'http-proxy-agent': ['HttpProxyAgent'], 'https-proxy-agent': ['HttpsProxyAgent'] },
  },
  { file: 'semver.js', exports: { semver: ['satisfies', 'validRange'] } },
  { file: 'simple-git.js', exports: { 'simple-git': ['simpleGit'] } },
  { file: 'tap.js', exports: { 'tap-parser': ['Parser'] } },
  { file: 'tree-sitter.js', exports: { '@vscode/tree-sitter-wasm': ['Language', 'Parser'] } },
  { file: 'xml.js', exports: { 'fast-xml-parser': ['XMLParser', 'XMLValidator'] } },
  { file: 'yaml.js', exports: { yaml: ['LineCounter', 'parse', 'parseAllDocuments'] } },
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

/** A module that loads the library's file when one of its names is first used. */
function standInFor(file, names) {
  const library = `require('./${LIBRARIES_FOLDER}/${file}')`;
  const getters = names.map((name) => `get ${name}() { return ${library}.${name}; }`);
  return `module.exports = { ${getters.join(', ')} };`;
}

/** An esbuild plugin that points each import of such a library at its file. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(bundler) {
    const namespace = 'lazy-library';
    for (const { file, exports } of LAZY_LIBRARIES) {
      const filter = new RegExp(`^(${Object.keys(exports).join('|')})$`);
      const contents = standInFor(file, Object.values(exports).flat());
      bundler.onResolve({ filter }, () => ({ path: file, namespace, pluginData: contents }));
    }
    bundler.onLoad({ filter: /./, namespace }, ({ pluginData }) => ({ contents: pluginData }));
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
