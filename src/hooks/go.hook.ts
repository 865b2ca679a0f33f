import { goSteps, type GoPlan } from '../core/runners/go/arguments';
import { intercept } from './intercept';

/** The JSON that we asked for is turned back into text, without the lines that only verbose output has. */
function show(line: string, args: string[]): void {
  if (!line.startsWith('{')) process.stderr.write(`${line}\n`);
  else if (args.some((arg) => /^--?json$/.test(arg))) process.stdout.write(`${line}\n`);
  else {
    const text = textOf(line);
    if (args.includes('-v') || !/^\s*(=== [A-Z]+ |--- PASS)/.test(text)) process.stdout.write(text);
  }
}

function textOf(line: string): string {
  try {
    return (JSON.parse(line) as { Output?: string }).Output ?? '';
  } catch {
    return `${line}\n`;
  }
}

void intercept<GoPlan>({ steps: (args, plan) => goSteps(args, process.cwd(), plan), show });
