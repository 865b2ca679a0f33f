export { affectedOf } from './affected';
export { optionsAskForOutput } from './build-need';
export { baselineBeforeSuite } from './builds';
export { changesSource } from './changes';
export { describeWrittenPackages, withCircumstances } from './circumstances';
export { proofOfChange } from './claim';
export { diffInScope, isInScope } from './diff-in-scope';
export { evidenceCurrent } from './evidence-current';
export { extraChecks } from './extra-check';
export { featureProven } from './feature-proven';
export { acceptedByFile, openFindings } from './findings';
export { fixProven } from './fix-proven';
export { changedCodeOf, type LinesRun, linesRun, type MeasuredLines } from './lines-run';
export { isCacheable } from './machine-failure';
export { complaintsOf, describeMissingInputs } from './missing-inputs';
export { isFinished, strengthKey, strengthOf } from './measured-strength';
export { noShortcuts } from './no-shortcuts';
export { noUnknownActions, unknownActions } from './no-unknown-actions';
export { describeRefactoring, refactorProven } from './refactor-proven';
export { describeFailures, quotedError } from './report-wording';
export {
  failureKey,
  failuresOf,
  hasPassed,
  hasRun,
  isGreen,
  passingKeys,
  selectionOf,
} from './reports';
export { baselineOf, comparisonOf, isReusable, requestFor, suiteOf } from './requests';
export type { Rule } from './rule';
export { sandboxNote, showsRefusedWrite } from './sandbox-note';
export {
  canHaveOpinion,
  hasTestFile,
  kindTakesOpinion,
  mayOfferOpinion,
  opinionOf,
  opinionRequest,
  ownFailures,
  secondOpinionChecks,
} from './second-opinion';
export { describeStrength, strengtheningMessage, weakSpots } from './strength-wording';
export { testsIntact } from './tests-intact';
export { strengthChecks } from './tests-strong';
export { testsPass } from './tests-pass';
export { changesProduct } from './shapes';
