// Codex fires no hook before its first prompt, when a dialog is answered, or when one opens between turns.
import type {Session} from '../../model/sessions/session.js';
import type {Shown} from '../agent.js';
import {explainHookProblem} from './hook-settings.js';

/** Each dialog ends in its keys, such as `enter select · esc back`. The prompt's own hints are for a turn or a rewind. */
const dialogKeys = /(^|· | {2})(press )?(enter|esc|enter\/esc) (?!again|to interrupt|to edit)\w/i;

/** A dialog that floats over the conversation leaves the prompt in sight. Its choice and its keys start in one column. */
const floatingDialog = /^(?<margin>.{8,})› \d+\. .*\n(?:.*\n){0,12}?(?<indent>.{8,}? {2})enter \w+ · esc \w+/m;

const knownDialogs: [RegExp, string][] = [
	[/hooks? needs? review/i, "review of Forkline's hooks"],
	[/trust this folder|do you trust/i, 'folder trust'],
	[/sign in with/i, 'sign-in'],
];

function nameDialog(text: string, {run}: Session): string {
	if (run?.bound) return 'a dialog';
	const subject = knownDialogs.find(([words]) => words.test(text))?.[1];
	return subject ? `a start-up dialog: ${subject}` : 'a start-up dialog';
}

export function read(text: string, session: Session): Shown | undefined {
	const lines = text.split('\n').flatMap(line => line.trim() || []);
	const promptLine = lines.findLastIndex(line => line.startsWith('›'));
	// While it starts, Codex shows a prompt box with no status line, and its dialogs may still follow.
	const footer = lines.slice(promptLine + 1).filter(line => !/^─+$|^\? for shortcuts$/.test(line));
	const {margin, indent} = floatingDialog.exec(text)?.groups ?? {};
	const isFloating = margin !== undefined && indent?.length === margin.length + 2;
	if (isFloating || footer.slice(-2).some(line => dialogKeys.test(line)))
		return {kind: 'dialog', waitingFor: nameDialog(text, session)};
	if (promptLine < 0 || footer.length === 0) return undefined;
	if (text.includes('esc to interrupt')) return {kind: 'working'};
	return explainHookProblem(session.account) ? {kind: 'unhooked'} : {kind: 'idle'};
}
