import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { DIST, PROJECT_ROOT, tempFolder } from '../../support/folders';

const SOURCES = [
  '.vscodeignore',
  'README.md',
  'CHANGELOG.md',
  'LICENSE',
  'THIRD-PARTY-NOTICES.md',
  'media',
  'examples',
];

let packaged;

/**
 * The extension as it ships, made once from the bundles in DIST. `folder` is what it was packaged
 * from.
 */
export function packageExtension(): Promise<{ vsix: string; folder: string }> {
  return (packaged ??= pack());
}

async function pack() {
  const manifest = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8'));
  // Without scripts, so that packaging does not build again.
  const folder = tempFolder({
    'package.json': JSON.stringify({ ...manifest, scripts: undefined }),
  });
  for (const name of SOURCES.filter((source) => existsSync(join(PROJECT_ROOT, source)))) {
    cpSync(join(PROJECT_ROOT, name), join(folder, name), { recursive: true });
  }
  cpSync(DIST, join(folder, 'dist'), { recursive: true });
  const vsix = join(tempFolder(), 'proofloop.vsix');
  await quietly(() =>
    createVSIX({
      cwd: folder,
      packagePath: vsix,
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
      rewriteRelativeLinks: false,
    }),
  );
  return { vsix, folder };
}

/** vsce prints every file that it packs. */
async function quietly(work) {
  const { log, warn } = console;
  Object.assign(console, { log() {}, warn() {} });
  try {
    await work();
  } finally {
    Object.assign(console, { log, warn });
  }
}
