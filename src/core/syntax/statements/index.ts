export { type MarkLog, type Spot, withInsertions } from './dialect';
export {
  type Outline,
  outlineStatements,
  type Part,
  signatureOf,
  spotInside,
  spotOfDefinition,
  spotOfPart,
  wordsOf,
} from './outline';
