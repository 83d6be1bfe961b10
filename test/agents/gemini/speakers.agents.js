import {test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addGemini, shell} from '../../support/gemini.js';
import {tellSpeakerStory} from '../../support/speaker-story.js';

test("Gemini's prompts, messages and changes are told from the user's", async () => {
	const app = await startApp({host: 'tmux'});
	const {model} = await addGemini(app, {settings: {tools: {allowed: ['run_shell_command']}}});
	await tellSpeakerStory(app, {model, bash: shell, flags: ['--agent=gemini']});
});
