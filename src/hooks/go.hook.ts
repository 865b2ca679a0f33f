import { goSteps, type GoPlan } from '../core/runners/go/arguments';
import { intercept } from './intercept';

const JSON_FLAGS = ['-json', '--json'];
const VERBOSE_LINE = /^\s*(=== [A-Z]+ |--- PASS)/;

/** Turns the JSON that we asked for back into the text that the caller asked for. */
function show(line: string, args: string[]): void {
  if (!line.startsWith('{')) {
    process.stderr.write(`${line}\n`);
    return;
  }
  if (args.some((arg) => JSON_FLAGS.includes(arg))) {
    process.stdout.write(`${line}\n`);
    return;
  }
  const text = textOf(line);
  if (args.includes('-v') || !VERBOSE_LINE.test(text)) process.stdout.write(text);
}

function textOf(line: string): string {
  try {
    return (JSON.parse(line) as { Output?: string }).Output ?? '';
  } catch {
    return `${line}\n`;
  }
}

void intercept<GoPlan>({ steps: (args, plan) => goSteps(args, process.cwd(), plan), show });
