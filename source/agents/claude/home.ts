import {homedir} from 'node:os';
import {join} from 'node:path';
import type {Account} from '../../model/sessions/facts.js';

export const defaultHome = () => join(homedir(), '.claude');

/** The config folder of an account; with none, that of this shell. */
export const claudeHome = (account?: Account) => (account?.variables ?? process.env).CLAUDE_CONFIG_DIR || defaultHome();

/** The config folder that a transcript lies in, as `projects/<folder>/<id>.jsonl`. */
export const homeOfTranscript = (path: string | undefined) => path?.match(/^(.+)\/projects\/[^/]+\/[^/]+$/)?.[1];
