import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { childEnvironment, findProgram } from '../../process';
import { statsOf } from '../disk/files';
import type { SearchMatch } from '../types';

/** Windows allows a command line of 32,767 characters. */
const ARGUMENT_CHARACTERS = process.platform === 'win32' ? 24_000 : 96_000;
const OPTIONS = [
  '--no-config',
  '--no-messages',
  '--threads=1',
  '--text',
  '--crlf',
  '--color=never',
  '--with-filename',
  '--no-heading',
  '--null',
  '--line-number',
  '--column',
  // Only the place is wanted, and a line can have megabytes.
  '--max-columns=1',
];
/** The path, a NUL, then the line's number and the column, each with a colon. */
const MATCH = /\.[/\\]([^\0]+)\0(\d+):(?:(\d+):)?[^\n]*\n/gy;

/** Ripgrep could not start, or does not take the pattern. */
export class RipgrepFailure extends Error {}

/** The editor's own comes first. It moved from the second package to the first in VS Code 1.122. */
function ripgrepCandidates(appRoot: string): string[] {
  const { platform, arch } = process;
  const name = platform === 'win32' ? 'rg.exe' : 'rg';
  const folders = [
    `ripgrep-universal/bin/${platform}-${arch}`,
    'ripgrep/bin',
    `ripgrep-${platform}-${arch}/bin`,
  ];
  const moduleFolders = ['node_modules', 'node_modules.asar.unpacked'];
  return folders.flatMap((folder) =>
    moduleFolders.map((modules) => join(appRoot, modules, '@vscode', folder, name)),
  );
}

export async function findRipgrep(appRoot: string | undefined): Promise<string | undefined> {
  for (const path of appRoot ? ripgrepCandidates(appRoot) : []) {
    if (await statsOf(path)) return path;
  }
  return findProgram('rg');
}

/** The matches in exactly these files, in their order. Ripgrep stops when the reader does. */
export async function* ripgrepMatches(
  program: string,
  root: string,
  pattern: string,
  paths: string[],
  signal: AbortSignal,
): AsyncGenerator<SearchMatch> {
  for (const batch of inBatches(paths)) {
    // "./" keeps a file named "-" from meaning standard input.
    const args = [...OPTIONS, '--regexp', pattern, '--', ...batch.map((path) => `./${path}`)];
    const child = spawn(program, args, {
      cwd: root,
      env: childEnvironment(),
      stdio: ['ignore', 'pipe', 'pipe'],
      signal,
      windowsHide: true,
    });
    let complaint = '';
    child.stderr.on('data', (chunk: Buffer) => {
      complaint ||= chunk.toString();
    });
    const ended = new Promise<void>((resolve) => {
      child.on('close', () => resolve());
      child.on('error', (error) => {
        complaint = error.message;
        resolve();
      });
    });
    try {
      yield* parseMatches(child.stdout.setEncoding('utf8'));
      await ended;
      signal.throwIfAborted();
      if (complaint) throw new RipgrepFailure(complaint);
    } finally {
      child.kill();
    }
  }
}

async function* parseMatches(output: AsyncIterable<string>): AsyncGenerator<SearchMatch> {
  let rest = '';
  for await (const chunk of output) {
    const text = rest + chunk;
    let parsed = 0;
    for (const [record, path = '', line, column = '1'] of text.matchAll(MATCH)) {
      parsed += record.length;
      yield { path, line: Number(line), offset: Number(column) - 1 };
    }
    rest = text.slice(parsed);
  }
}

function* inBatches(paths: string[]): Generator<string[]> {
  let start = 0;
  let characters = 0;
  for (const [index, path] of paths.entries()) {
    characters += path.length + 5;
    if (characters < ARGUMENT_CHARACTERS && index < paths.length - 1) continue;
    yield paths.slice(start, index + 1);
    start = index + 1;
    characters = 0;
  }
}
