// Starts the command line's bundle from the code that the build compiled, which saves parsing it at every launch.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** The version, platform and architecture of the Node that ran the build. V8's own check does not tell all of them apart. */
declare const COMPILED_FOR: string;

function compiledCode(): Buffer | undefined {
  if (COMPILED_FOR !== `${process.version} ${process.platform} ${process.arch}`) return undefined;
  try {
    return readFileSync(join(__dirname, 'commands.cache'));
  } catch {
    return undefined;
  }
}

const filename = join(__dirname, 'commands.js');
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: compiledCode() });
const start = script.runInThisContext() as (load: NodeJS.Require, path: string) => void;
start(require, filename);
