import { posix } from 'node:path';
import { type Invocation, readText } from '../../project';
import { hookedRunner } from '../javascript/hooked-runner';
import { type Configuration, configuredFiles, optionFiles } from '../javascript/setup-files';

const PROGRAMS = ['mocha', '_mocha', 'ts-mocha'];
const EXTENSIONS = ['js', 'cjs', 'mjs', 'json', 'jsonc', 'yaml', 'yml'];
const CONFIGURATION: Configuration = {
  files: EXTENSIONS.map((extension) => `.mocharc.${extension}`),
  option: /^--config$/,
  manifestKey: 'mocha',
  keys: ['require', 'file', 'import', 'loader'],
  includesImports: true,
};
const FILE_OPTION = /^--(file|reporter|ui)$/;
const OPTS_OPTION = /^--opts$/;
const LOADING_OPTION = /^(-r|--(require|file|import|loader))$/;
const WORD = /[^\s'"]+/g;

export const mocha = hookedRunner({
  name: 'mocha',
  watchFlags: ['-w'],
  recognises: ({ program }) => PROGRAMS.includes(program),
  harnessFiles: async (root, invocation) => [
    ...(await configuredFiles(root, invocation, CONFIGURATION)),
    ...(await optionFiles(root, invocation, FILE_OPTION)),
    ...(await optsFiles(root, invocation)),
  ],
});

/** Before version 8, mocha read more arguments from a file. Returns it, and what it loads. */
async function optsFiles(root: string, invocation: Invocation): Promise<string[]> {
  const named = await optionFiles(root, invocation, OPTS_OPTION);
  const found: string[] = [];
  for (const path of [...named, posix.join(invocation.folder, 'test/mocha.opts')]) {
    const text = await readText(root, path);
    if (text === undefined) continue;
    const args = text.match(WORD) ?? [];
    found.push(path, ...(await optionFiles(root, { ...invocation, args }, LOADING_OPTION)));
  }
  return found;
}
