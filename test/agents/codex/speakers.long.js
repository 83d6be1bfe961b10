import {test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, shellCall} from '../../support/codex.js';
import {tellSpeakerStory} from '../../support/speaker-story.js';

test("Codex's prompts, messages and changes are told from the user's", async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {settings: ['sandbox_mode = "danger-full-access"', 'approval_policy = "never"']});
	await tellSpeakerStory(app, {
		model: codex.model,
		bash: command => shellCall(command, {yield_time_ms: 30_000}),
		flags: ['--agent=codex'],
		begin: async name => (await codex.trustHooks(name)).close(),
	});
});
