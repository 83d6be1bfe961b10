import {withoutHints} from '../draft.js';

/** The prompt is the text between the last two rules of the screen. */
export function typedAtPrompt(screen: string): string | undefined {
	const lines = withoutHints(screen).split(/\r?\n/);
	const bottom = lines.findLastIndex(line => /^─{10}/.test(line));
	const top = lines.findLastIndex((line, index) => index < bottom && /^─{2}/.test(line));
	const box = lines.slice(top + 1, bottom).join('\n');
	return top >= 0 && /^[❯>](\s|$)/.test(box) ? box.slice(1).trim() : undefined;
}

const modeLabels = {
	'plan mode on': 'plan',
	'accept edits on': 'acceptEdits',
	'auto mode on': 'auto',
	'bypass permissions on': 'bypassPermissions',
	"don't ask on": 'dontAsk',
	'manual mode on': 'default',
	// Older versions name no mode where it is the default one.
	'? for shortcuts': 'default',
};

/** The mode stands under the prompt. A dialog or a menu hides it. */
export function permissionModeShown(screen: string): string | undefined {
	if (typedAtPrompt(screen) === undefined) return undefined;
	const lines = screen.split(/\r?\n/);
	const footer = lines.slice(lines.findLastIndex(line => /^─{10}/.test(line)) + 1);
	const starts = footer.map(line => line.replace(/^[\s⏵⏸]+/, ''));
	return Object.entries(modeLabels).find(([label]) => starts.some(start => start.startsWith(label)))?.[1];
}
