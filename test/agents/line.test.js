import {test} from 'vitest';
import {followLine} from '../support/line-story.js';

test('a line goes from Claude to Codex and back, and carries a rule', () => followLine({through: ['codex']}));
