/** One piece of advice from `handoff check`. Its line is counted from 1. */
export type Finding = {rule: string; line: number; message: string};
