import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {decode} from '../../../source/agents/codex/hooks.js';
import {choosePermissionFlags, readPermissionMode} from '../../../source/agents/codex/permission-mode.js';
import {chooseModelFlag} from '../../../source/agents/command-line.js';
import {startApp} from '../../support/app.js';
import {sampleDocument} from '../../support/script.js';

const input = (event, more) => JSON.stringify({hook_event_name: event, session_id: 'a', cwd: '/', ...more});

test("no input breaks the hook, and a subagent's turn is not the session's", () => {
	const events = fc.constantFrom('SessionStart', 'UserPromptSubmit', 'Stop', 'Interrupt', 'SessionEnd');
	const junk = fc.record({prompt: fc.jsonValue(), source: fc.jsonValue(), transcript_path: fc.jsonValue()});
	fc.assert(
		fc.property(events, junk, fc.string(), (event, fields, text) => {
			expect(decode(text)).toBeUndefined();
			expect(decode(input(event, fields))).toMatchObject({name: event, conversation: {id: 'a'}});
			expect(decode(input(event, {...fields, agent_id: 'b'}))).toBeUndefined();
		}),
	);
	expect(decode(input('PermissionRequest', {agent_id: 'b', tool_name: 'Bash'})).kind).toBe('request');
});

test('only the last model is kept, and any other flag is refused', () => {
	expect(chooseModelFlag('codex', ['--model', 'a', '--model', 'b'])).toEqual(['--model', 'b']);
	for (const flags of [['--model'], ['--model', 'a', '--verbose'], ['--permission-mode', 'plan']])
		expect(() => chooseModelFlag('codex', flags)).toThrow('takes only --model');
});

test("the last permissions count, and a profile of the user's own is never swapped for a sandbox", async () => {
	const app = await startApp({git: false});
	const open = {approval_policy: 'never', permission_profile: {type: 'disabled'}};
	const own = {...open, approval_policy: {granular: {}}, active_permission_profile: {id: 'no secrets'}};
	const lines = [
		{type: 'turn_context', payload: open},
		{type: 'event_msg', payload: {type: 'thread_settings_applied', thread_settings: own}},
		{type: 'response_item', payload: {text: 'x'.repeat(2_000_000)}},
	].map(line => JSON.stringify(line));
	expect(readPermissionMode(app.write('first', lines[0]))).toBe('danger-full-access never user');
	const mode = readPermissionMode(app.write('all', lines.join('\n')));
	expect(choosePermissionFlags(mode, true).join(' ')).toBe(
		'--config default_permissions="no secrets" --config approvals_reviewer="user"',
	);
	expect(() => choosePermissionFlags(mode, false)).toThrow('"no secrets"');
});

test('the one hook that earlier builds gave Codex still gives a receipt', async () => {
	const app = await startApp({host: 'tmux'});
	const hook = `node ${app.state}/runtime/current/hook.cjs receipt ${app.state} ${app.env.HOME}/.config/forkline`;
	const report = `printf '${input('UserPromptSubmit', {prompt: '%s'})}' "$1" | ${hook}`;
	const agent = app.write(join(app.root, 'agent'), `#!/bin/sh\n${report}\nexec sleep 600\n`, {mode: 0o755});
	await app.json('config', 'set', 'agents', JSON.stringify({codex: [agent]}));
	const {handoff, session} = await app.json('open', app.write('plan.md', sampleDocument), '--agent=codex', '--wait');
	expect(handoff).toMatchObject({state: 'consumed', hookOnly: true});
	expect(session).toMatchObject({status: 'idle', takesMessages: false, agentLacks: expect.arrayContaining(['status'])});
});
