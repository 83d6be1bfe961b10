import type {Outcome} from '../../agents/transcript.js';

/** A run as the shell reported it. */
export type ReportedRun = {command: string; outcome: Outcome; exitCode?: number; output?: string};

export const decideOutcome = ({outcome, exitCode}: ReportedRun) => ({outcome, exitCode});
