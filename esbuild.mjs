// Usage: node esbuild.mjs [--outdir DIR] [--sourcemap] [cli | hooks | extension | webview]...
import { copyFile, cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import {
  entryOf,
  LAZY_LIBRARIES,
  lazyLibraries,
  LIBRARIES_FOLDER,
  withoutAjv,
} from './scripts/lazy-libraries.mjs';
import { noticesOf } from './scripts/notices.mjs';

const {
  values: { outdir, sourcemap },
  positionals,
} = parseArgs({
  allowPositionals: true,
  options: {
    outdir: { type: 'string', default: 'dist' },
    sourcemap: { type: 'boolean', default: false },
  },
});
const shared = {
  bundle: true,
  minify: !sourcemap,
  sourcemap,
  logLevel: 'warning',
  legalComments: 'none',
  metafile: true,
};
const GRAMMARS_FOLDER = 'grammars';
const GRAMMARS = ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java'];
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
};
const forHost = {
  ...forNode,
  plugins: [lazyLibraries],
  // Through `require`, so that Node's loader of ES modules need not start.
  supported: { 'dynamic-import': false },
  define: { BUNDLED_GRAMMARS: JSON.stringify(GRAMMARS_FOLDER) },
};
const HOOKS = 'src/hooks';

const targets = {
  cli: () =>
    build({
      ...forHost,
      entryPoints: { cli: 'src/cli/main.ts' },
      outdir,
      banner: { js: '#!/usr/bin/env node' },
    }),

  /** What runs inside a project's test process: each `*.hook.ts` is bundled, and `python/` is copied. */
  async hooks() {
    const names = await readdir(HOOKS);
    await mkdir(join(outdir, 'hooks'), { recursive: true });
    const entryPoints = Object.fromEntries(
      names
        .filter((name) => name.endsWith('.hook.ts'))
        .map((name) => [name.replace('.hook.ts', ''), join(HOOKS, name)]),
    );
    await build({
      ...forNode,
      target: 'node16',
      entryPoints,
      outdir: join(outdir, 'hooks'),
      outExtension: { '.js': '.cjs' },
    });
    if (names.includes('python'))
      await cp(join(HOOKS, 'python'), join(outdir, 'hooks/python'), {
        recursive: true,
        filter: (path) => !path.includes('__pycache__'),
      });
  },

  /** Two bundles: the editor loads the small `extension.js`, which requires `app.js` on first use. */
  async extension() {
    await build({
      ...forHost,
      entryPoints: { extension: 'src/extension/extension.ts' },
      outdir,
      external: ['vscode', './app'],
    });
    return build({
      ...forHost,
      entryPoints: { app: 'src/extension/app.ts' },
      outdir,
      external: ['vscode'],
      // Libraries probe this global, and the extension host logs an error for each read of it.
      define: { ...forHost.define, navigator: 'undefined' },
    });
  },

  webview: () =>
    build({
      ...shared,
      entryPoints: { webview: 'src/webview/main.tsx' },
      outdir,
      format: 'iife',
      target: 'es2022',
      loader: { '.ttf': 'file' },
    }),
};

/** The parser and its grammars, which the command line and the extension load on first need. */
async function copyGrammars() {
  const from = 'node_modules/@vscode/tree-sitter-wasm/wasm';
  const to = join(outdir, GRAMMARS_FOLDER);
  const files = ['tree-sitter.wasm', ...GRAMMARS.map((name) => `tree-sitter-${name}.wasm`)];
  await mkdir(to, { recursive: true });
  for (const file of files) await copyFile(join(from, file), join(to, file));
  await copyFile('src/core/syntax/NOTICE.txt', join(to, 'NOTICE.txt'));
}

function buildLibrary(library) {
  return build({
    ...forNode,
    stdin: { contents: entryOf(library), resolveDir: '.' },
    outfile: join(outdir, LIBRARIES_FOLDER, library.file),
    plugins: [withoutAjv],
    define: { navigator: 'undefined' },
  });
}

const chosen = positionals.length > 0 ? positionals : Object.keys(targets);
const results = await Promise.all(chosen.map((name) => targets[name]()));
if (chosen.includes('cli') || chosen.includes('extension')) {
  results.push(...(await Promise.all(LAZY_LIBRARIES.map(buildLibrary))));
  await copyGrammars();
}
if (positionals.length === 0) {
  await writeFile(join(outdir, 'THIRD-PARTY-NOTICES.txt'), await noticesOf(results));
}
