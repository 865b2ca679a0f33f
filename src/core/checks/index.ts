export { isInScope } from './diff-in-scope';
export { acceptedByFile, openFindings } from './findings';
export { judge } from './judge';
export { describeFailures, failuresOf, hasPassed, passingKeys, selectionOf } from './reports';
export { baselineOf, isReusable, requestFor, suiteOf } from './requests';
export { unknownActions } from './no-unknown-actions';
