import { isCacheable } from '../checks';
import type { EvidenceRequest } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import type { RunContext } from './run-context';
import { withoutSecrets } from './secrets';

interface CacheUse {
  /** No earlier report is reused. */
  fresh?: boolean;
  /** Running out of time is a result here, and no mishap. */
  keepsTimeout?: boolean;
}

/** For a run that is not journalled: its report from the cache, or else from `make`. */
export async function cachedRun(
  { store, host }: RunContext,
  request: EvidenceRequest,
  make: () => Promise<TestReport>,
  { fresh, keepsTimeout }: CacheUse = {},
): Promise<TestReport> {
  const cached = fresh ? undefined : await store.cachedEvidence(request);
  if (cached) return cached.report;
  const report = await make();
  if (isCacheable(report) || (keepsTimeout && report.ending === 'timeout')) {
    await store.cacheEvidence(withoutSecrets({ request, report }, host));
  }
  return report;
}
