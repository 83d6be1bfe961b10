import {tryTmux} from '../../hosts/tmux/command.js';
import {listAdvice} from '../../hosts/tmux/settings-advice.js';
import {checkVersion} from '../../hosts/tmux/version.js';
import {findExecutable} from '../../system/executable.js';
import {chooseHostName} from '../../tracker/choose-host.js';
import {type Finding, ok} from './finding.js';

/** Sessions work without the server-wide options, so their lack is advice and no warning. */
export async function checkTmux(): Promise<Finding> {
	if (chooseHostName() !== 'tmux') {
		const printed = findExecutable('tmux') ? await tryTmux(undefined, ['-V']) : undefined;
		const version = printed?.ok ? printed.value.trim() : 'not installed';
		return ok(`${version}; new sessions run in Claude's background mode`);
	}
	const version = await checkVersion();
	const advice = await listAdvice(version);
	const found = `${version}; new sessions run in tmux`;
	if (advice.length === 0) return ok(found);
	const lacks = advice.map(({purpose}) => purpose).join(', ');
	const lines = advice.map(({line}) => `\`${line}\``).join(', ');
	return {...ok(`${found}, which is not set up for ${lacks}`), hint: `add to your tmux.conf: ${lines}`};
}
