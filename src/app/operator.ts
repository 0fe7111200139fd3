export { type OperatorOptions, runOperator } from '../operator/run-operator.ts';
