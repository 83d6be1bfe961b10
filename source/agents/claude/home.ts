import {homedir} from 'node:os';
import {join} from 'node:path';

export const claudeHome = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
