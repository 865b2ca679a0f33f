// Usage: npm run eval -- --base-url URL --model NAME [--only TEXT] [--journals DIR] [options of `proofloop fix`]...
import { writeFiles } from '../support/folders';
import { attempt } from './attempt';
import { TABLE_HEAD, tableRow, totals } from './report';
import { TASKS } from './tasks';

/** Takes one of our own options out of the list. The rest are proofloop's. */
function takeOption(args, name) {
  const position = args.indexOf(name);
  return position < 0 ? undefined : args.splice(position, 2)[1];
}

async function main(args) {
  const only = takeOption(args, '--only') ?? '';
  const journals = takeOption(args, '--journals');
  const tasks = TASKS.filter((task) => `${task.language}/${task.module}`.includes(only));
  if (tasks.length === 0) throw new Error(`No task's name holds "${only}".`);

  const outcomes = [];
  for (const task of tasks) {
    const outcome = await attempt(task, args);
    if (journals) writeFiles(journals, { [`${task.module}.jsonl`]: outcome.journal });
    if (outcome.stopReason === 'model-error' && outcome.turns === 0)
      throw new Error(outcome.summary);
    if (outcomes.push(outcome) === 1) console.log(TABLE_HEAD);
    console.log(tableRow(outcome));
  }
  console.log();
  for (const [name, value] of Object.entries(totals(outcomes))) console.log(`${name}: ${value}`);
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
