import {rmSync} from 'node:fs';
import {join} from 'node:path';

export const blocks = {
	'exit 2': 'echo "not on a Friday" >&2; exit 2',
	'decision: block': `echo '{"decision":"block","reason":"not on a Friday"}'`,
	'continue: false': `echo '{"continue":false,"stopReason":"not on a Friday"}'`,
	'a slow hook': 'sleep 5; echo "not on a Friday" >&2; exit 2',
};

/** Gives the user a hook of their own. Returns a function that sets its shell script, or with nothing empties it. */
export function addUserHook(app, event) {
	const script = join(app.root, `${event}.sh`);
	const command = `cat >/dev/null; [ ! -f ${script} ] || . ${script}`;
	const hooks = {[event]: [{hooks: [{type: 'command', command}]}]};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));
	return text => (text ? app.write(script, `${text}\n`) : rmSync(script));
}

export const countIn = (request, text) => request.all.split(text).length - 1;
