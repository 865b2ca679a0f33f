import { cargoSteps, type CargoPlan } from '../core/runners/cargo/arguments';
import { intercept } from './intercept';

const NO_SUCH_TARGET =
  /^error: (no (test|bin) target named|no library targets found|target `.*` in package `.*` requires the features)/m;

void intercept<CargoPlan>({
  steps: cargoSteps,
  show(line) {
    if (!line.startsWith('{"reason":')) process.stdout.write(`${line}\n`);
  },
  hadNothingToRun: (output, plan) => plan.targets !== undefined && NO_SUCH_TARGET.test(output),
});
