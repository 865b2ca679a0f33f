export { isInScope } from './diff-in-scope';
export { acceptedByFile, openFindings } from './findings';
export { describeFailures, failuresOf, hasPassed, passingKeys, selectionOf } from './reports';
export { baselineOf, isReusable, requestFor, suiteOf } from './requests';
export { unknownActions } from './no-unknown-actions';
