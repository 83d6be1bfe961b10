// The options that hold for a whole tmux server. They are the user's to set, so Forkline only names them.
import {hasTrueColour, surroundingSocket} from '../../system/terminal-environment.js';
import {tryTmux} from './command.js';
import {isOn} from './server.js';
import {isAtLeast} from './version.js';

export type Advice = {purpose: string; line: string};

const names = ['extended-keys', 'escape-time', 'focus-events', 'set-clipboard', 'history-limit', 'client_termfeatures'];

/** With no server running, one starts for a moment to read the user's tmux.conf. */
export async function listAdvice(version: string): Promise<Advice[]> {
	const format = names.map(name => `#{${name}}`).join('|');
	const printed = await tryTmux(undefined, ['start-server'], ['display-message', '-p', format]);
	if (!printed.ok) return [];
	const [extendedKeys = '', escapeTime, focusEvents = '', clipboard = '', history, features = ''] = printed.value
		.trim()
		.split('|');
	const knowsFeatures = isAtLeast(version, '3.2');
	// From outside tmux, an attach names the terminal's features itself.
	const clientLacks = (feature: string) => Boolean(surroundingSocket() && features) && !features.includes(feature);
	const checks: [isLacking: boolean, purpose: string, line: string][] = [
		[knowsFeatures && !isOn(extendedKeys), 'shift+enter', 'set -s extended-keys on'],
		[clientLacks('extkeys'), "this terminal's extended keys", "set -as terminal-features 'xterm*:extkeys'"],
		[hasTrueColour() && clientLacks('RGB'), '24-bit colour', "set -as terminal-features '*:RGB'"],
		[Number(escapeTime) > 50, 'a quick Esc', 'set -s escape-time 10'],
		[!isOn(focusEvents), 'focus events', 'set -s focus-events on'],
		[!isOn(clipboard), 'the clipboard', 'set -s set-clipboard external'],
		[Number(history) <= 2000, 'a long scrollback', 'set -g history-limit 50000'],
	];
	return checks.filter(([isLacking]) => isLacking).map(([, purpose, line]) => ({purpose, line}));
}
