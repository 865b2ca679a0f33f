import { UsageError } from '../../domain/errors';
import type { SandboxMode } from '../../domain/options';
import type { SandboxState } from '../../domain/sandbox';
import { findSandbox } from '../../process';

const UNCONFINED = 'Tests and checks run with your own rights.';

/** For the start of an attempt. Under `auto`, a sandbox that was lifted stays so. */
export async function chooseSandbox(
  mode: SandboxMode,
  earlier?: SandboxState,
): Promise<SandboxState> {
  if (mode === 'off') return { status: 'off', reason: `The sandbox is turned off. ${UNCONFINED}` };

  const search = await findSandbox();
  if ('whyNone' in search) {
    if (mode === 'auto') {
      return { status: 'unavailable', reason: `${search.whyNone} ${UNCONFINED}` };
    }
    throw new UsageError(
      `The sandbox mode \`strict\` runs nothing without a sandbox. ${search.whyNone} Or choose the mode \`auto\`.`,
    );
  }
  if (mode === 'auto' && earlier?.status === 'lifted') return earlier;
  const network = mode === 'strict' ? ', with no network' : '';
  return {
    status: 'on',
    reason: `Tests and checks run in a sandbox (${search.sandbox.name})${network}.`,
  };
}
