import {test} from 'vitest';
import {blockThenRetry} from './blocked-story.js';
import {blocks} from './user-hooks.js';

test("what the user's own hook blocks is not delivered, and arrives once on a retry", () =>
	blockThenRetry('tmux', blocks['exit 2']));
