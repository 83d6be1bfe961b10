import {expect, test} from 'vitest';
import {decode} from '../../../source/agents/claude/hooks.js';
import {forklineTool} from '../../support/script.js';

test.each([
	['recall', true],
	['send_message', true],
	['fork_session', false],
	['handoff_pickup', false],
])('whatever matcher called it, the hook answers for %s that it runs unasked: %s', (name, isOwn) => {
	const input = {hook_event_name: 'PreToolUse', session_id: 'c', cwd: '/shop', tool_name: forklineTool(name).tool};
	expect(decode(JSON.stringify(input))).toMatchObject({kind: 'tool', isOwn});
});
