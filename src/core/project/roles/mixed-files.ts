import { CannotPart, type MixedFormat } from './format';
import { goModule, goSums } from './go-module';
import { inSourceVitest } from './in-source-vitest';
import { packageJson } from './package-json';
import { pom } from './pom';
import { pythonDoctests } from './python-doctests';
import { rust } from './rust';
import { cargoToml, pyproject, setupCfg } from './tables';

/** `null` stands for no file. */
interface BlendInputs {
  sourceFrom: string | null;
  testsFrom: string | null;
}

const FORMATS: MixedFormat[] = [
  packageJson,
  pyproject,
  setupCfg,
  cargoToml,
  goModule,
  goSums,
  pom,
  rust,
  pythonDoctests,
  inSourceVitest,
];

/** A manifest configures both the product and its tests, so it is always mixed. */
export function isManifest(path: string): boolean {
  const format = formatOf(path);
  return format !== undefined && format.testHint === undefined;
}

/** Whether code carries tests of its own, or may do so in a place that cannot be read. */
export async function holdsInlineTests(path: string, text: string | null): Promise<boolean> {
  const format = formatOf(path);
  if (text === null || !format?.testHint?.test(text)) return false;
  try {
    const { tests } = await format.sides(text, path);
    return tests !== '';
  } catch (error) {
    if (error instanceof CannotPart) return true;
    throw error;
  }
}

/** A mixed file with one version's source and the other's test side. */
export async function blend(path: string, inputs: BlendInputs): Promise<string | null> {
  const format = formatOf(path);
  if (!format || inputs.sourceFrom === inputs.testsFrom) return inputs.sourceFrom;
  try {
    return await blendAs(format, path, inputs);
  } catch {
    // A text that cannot be parted might hide a changed test, so all of it goes with the tests.
    return inputs.testsFrom;
  }
}

/** Where a version already is the blend, it is given back byte for byte. */
async function blendAs(
  format: MixedFormat,
  path: string,
  { sourceFrom, testsFrom }: BlendInputs,
): Promise<string | null> {
  const sourceText = sourceFrom ?? '';
  const testsText = testsFrom ?? '';
  const ofSource = await format.sides(sourceText, path);
  const ofTests = await format.sides(testsText, path);
  if (ofSource.tests === ofTests.tests && !format.accumulates) return sourceFrom;

  const joined = await format.join(sourceText, testsText, path);
  if (joined === sourceText) return sourceFrom;
  const { source } = format.accumulates ? await format.sides(joined, path) : ofSource;
  if (source === ofTests.source) return testsFrom;
  return sourceFrom === null && !format.standsAlone ? null : joined;
}

function formatOf(path: string): MixedFormat | undefined {
  return FORMATS.find((format) => format.matches(path));
}
