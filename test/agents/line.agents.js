import {test} from 'vitest';
import {followLine} from '../support/line-story.js';

test('a line goes from Claude to Codex, to Gemini and back, and carries a rule', {timeout: 600_000}, () =>
	followLine({through: ['codex', 'gemini']}),
);
