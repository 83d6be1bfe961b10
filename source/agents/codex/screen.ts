// Codex fires no hook before its first prompt, nor when a dialog is answered.
import type {Session} from '../../model/sessions/session.js';
import type {Shown} from '../screen.js';
import {explainSilence} from './hook-settings.js';

const dialogKeys = /\benter(\/esc)? (to )?(confirm|continue|select|submit|save|toggle)/i;

const knownDialogs: [RegExp, string][] = [
	[/hooks? needs? review/i, "review of Forkline's hooks"],
	[/trust this folder|do you trust/i, 'folder trust'],
	[/sign in with/i, 'sign-in'],
];

export function read(text: string, {account}: Session): Shown | undefined {
	const lines = text.split('\n').flatMap(line => line.trim() || []);
	if (dialogKeys.test(lines.slice(-2).join(' '))) {
		const subject = knownDialogs.find(([words]) => words.test(text))?.[1];
		return {kind: 'dialog', waitingFor: subject ? `a start-up dialog: ${subject}` : 'a start-up dialog'};
	}
	const promptLine = lines.findLastIndex(line => line.startsWith('›'));
	if (promptLine < 0) return undefined;
	// While it starts, Codex shows a prompt box with no status line, and its dialogs may still follow.
	const footer = lines.slice(promptLine + 1).filter(line => !/^─+$|^\? for shortcuts$/.test(line));
	if (footer.length === 0) return undefined;
	if (text.includes('esc to interrupt')) return {kind: 'working'};
	return explainSilence(account) ? {kind: 'unhooked'} : {kind: 'idle'};
}
