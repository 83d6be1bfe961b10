import {test} from 'vitest';
import {startApp} from '../../support/app.js';
import {tellSpeakerStory} from '../../support/speaker-story.js';

test("Claude's prompts, messages and changes are told from the user's", async () => {
	const app = await startApp({host: 'tmux'});
	app.write(
		`${app.env.HOME}/.claude/settings.json`,
		JSON.stringify({permissions: {allow: ['Bash'], defaultMode: 'default'}}),
	);
	await tellSpeakerStory(app, {model: app.model, bash: command => ({tool: 'Bash', input: {command}}), flags: []});
});
