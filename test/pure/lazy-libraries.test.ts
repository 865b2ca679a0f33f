import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAZY_LIBRARIES } from '../../scripts/lazy-libraries.mjs';
import { PROJECT_ROOT } from '../support/folders';

const IMPORT = /(?:import|const) \{([^}]*)\} (?:from |= await import\()'([^']+)'/g;

describe('the libraries that load on first use', () => {
  // A name that is missing would be undefined in the bundles alone.
  it('offer each name that the source takes from them', () => {
    const offered = Object.assign({}, ...LAZY_LIBRARIES.map(({ exports }) => exports));
    const source = readdirSync(join(PROJECT_ROOT, 'src'), { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => readFileSync(join(PROJECT_ROOT, 'src', path), 'utf8'))
      .join('\n');

    const taken = [...source.matchAll(IMPORT)]
      .filter(([, , module]) => module in offered)
      .flatMap(([, names, module]) => names.split(',').map((name) => [module, name.trim()]))
      .filter(([, name]) => name !== '' && !name.startsWith('type '));

    assert.ok(taken.length > 10);
    assert.deepEqual(
      taken.filter(([module, name]) => !offered[module].includes(name.split(' as ')[0])),
      [],
    );
  });
});
