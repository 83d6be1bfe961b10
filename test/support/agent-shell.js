// Lets a test run commands as a session's agent does: from its shell tool, under a rule that allows only that.
import {join} from 'node:path';
import {quote} from 'shell-quote';
import {eventually} from './eventually.js';

let serial = 0;

/** The script that the agent may run, and a function that has it run some shell text and returns what that printed. */
export function addErrand(app) {
	const script = app.write(join(app.root, 'errand'), '', {mode: 0o755});
	app.write(join(app.root, 'bin/forkline'), `#!/bin/sh\nexec ${quote([process.execPath, app.cli])} "$@"\n`, {
		mode: 0o755,
	});
	/** `ask` is given a cue, and has the agent run the script. */
	async function run(text, ask) {
		const output = join(app.root, `errand-${++serial}.out`);
		app.write(
			script,
			`#!/bin/sh\nPATH=$PATH:${app.root}/bin\n{ ${text}\n} >${output}.part 2>&1\nexec mv ${output}.part ${output}\n`,
		);
		await ask(`errand number ${serial}.`);
		return eventually(() => app.read(output) || ' ', undefined, 90_000);
	}
	return {script, run};
}

/** Starts a Claude session that asks before all else, and returns a function that has it run some shell text. */
export async function startAskingAgent(app, name, ...flags) {
	const {script, run} = addErrand(app);
	await app.start(name, 'Begin.', '--permission-mode=manual', `--claude-arg=--allowedTools=Bash(${script})`, ...flags);
	return text =>
		run(text, async cue => {
			app.model.on(cue, {tool: 'Bash', input: {command: script}}, {text: 'Done.'});
			await app.json('send', name, cue);
		});
}
