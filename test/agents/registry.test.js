import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {sampleDocument} from '../support/script.js';

test('what an agent cannot do is said truly, with a way on that works', async () => {
	const app = await startApp({host: 'tmux'});
	const agent = app.write(join(app.root, 'agent'), '#!/bin/sh\nexec sleep 600\n', {mode: 0o755});
	await app.json('config', 'set', 'agents', JSON.stringify({codex: [agent]}));
	const {session} = await app.json('open', app.write('plan.md', sampleDocument), '--agent', 'codex');
	expect(session.agentLacks).toEqual(['status', 'messages', 'resume', 'transcript', 'scribe']);

	const refusal = await app.refusal('fork', 'plan');
	expect(refusal.message).toBe('"plan" runs Codex, whose conversation Forkline cannot read');
	expect(refusal.hint).toContain('--no-model');
	expect(await app.handoffs()).toHaveLength(1);

	const {handoff} = await app.json('fork', 'plan', '--no-model', '--wait');
	expect(handoff.state).toBe('consumed');
});
