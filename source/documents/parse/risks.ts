import {cutOut, findRemarksOnChecks} from './markers.js';
import {type Block, listProseLines} from './outline.js';

export type Risk = {line: number; kind: string; step: string};

const pipesToShell = [
	// `… | sh` or `… | sudo python`, but not a table's last cell or a name such as `node-gyp`.
	/\|\s*(sudo\s+(-[^\s|]+\s+)*)?([^\s|]*\/)?((ba|z|da|k|fi)?sh|python3?|node|perl|ruby|iex)\b(?!\s*\|\s*$|[.-]\w)/,
	// `sh -c "$(…)"` or `bash <(…)`.
	/\b(ba|z)?sh\s+(-c\s+["']?\$|<)\(/,
	/\beval\s+["']?\$\(/,
];

const usesNetwork = [
	/\b(curl|wget|scp|sftp|rsync|ssh|nc|ncat|telnet|npx)\s+[-\w"'$]/,
	/\bgit\s+(push|pull|fetch|clone)\b/,
	/\b(npm|pnpm|yarn|pip3?|cargo|gem|brew|apt(-get)?|go)\s+(i|ci|install|add|publish|get)\b/,
	/\bgh\s+(pr|issue|api|release|repo)\b/,
	/\bdocker\s+(push|pull)\b/,
	/\b(kubectl|terraform|helm)\s+(apply|install|upgrade)\b/,
	/\b(aws|gcloud|az)\s+[a-z0-9]+\s+[a-z]/,
	/Invoke-WebRequest/,
];

const destroys = [
	/\brm\s+[-\w./~*$"']/i,
	/\bgit\s+(reset\s+--hard|clean\s+-|checkout\s+(--\s|\.)|restore\s|branch\s+-D|stash\s+(drop|clear)|filter-)/i,
	/\bgit\s+push\b.{0,100}(--force|\s-f\b|--delete)/i,
	/\b(drop\s+(table|database|schema)|truncate\s+table|DELETE\s+FROM|dropdb|db:(drop|reset)|flushall|mkfs|shred)\b/i,
	/\bdd\s+.{0,100}of=/i,
	// `find … -delete`.
	/\s-delete\b/i,
	/\b(kubectl|terraform|helm)\s+(delete|destroy|uninstall)\b/i,
	/\bdocker\s+\w+\s+(prune|rm)\b/i,
];

const kinds = [
	{name: 'pipes to a shell', patterns: pipesToShell},
	{name: 'uses the network', patterns: usesNetwork},
	{name: 'destroys something', patterns: destroys},
];

const todosHeading = /to-dos/;

/** The lines between Forkline's markers that tell of the past. Open to-dos are there too, but they are steps. */
function listPastLines(outline: readonly Block[]): Set<number> {
	const lines = new Set<number>();
	let isTodo = false;
	for (const {kind, text, own, start, end} of outline) {
		if (kind === 'heading') isTodo = own === 'record' && todosHeading.test(text);
		if (own && !isTodo) for (let line = start; line < end; line++) lines.add(line);
	}
	return lines;
}

function findRisk(text: string, index: number): Risk[] {
	const found = kinds.filter(({patterns}) => patterns.some(pattern => pattern.test(text)));
	if (found.length === 0) return [];
	return [{line: index + 1, kind: found.map(({name}) => name).join(' and '), step: text.trim().slice(0, 200)}];
}

/**
 * Steps that need the user's yes. The user's words and Forkline's record hold none, but anyone can type their markers.
 * So a line there is passed over only if `ownCopy`, the text that Forkline stored, has it. The rest come last.
 */
export function findRisks(text: string, outline: readonly Block[], ownCopy = ''): Risk[] {
	const pastLines = listPastLines(outline);
	const storedLines = new Set(ownCopy.split('\n'));
	const proseLines = new Set(listProseLines(outline).map(({line}) => line - 1));
	const withoutOwnRemarks = (line: string, index: number) =>
		proseLines.has(index) ? cutOut(line, findRemarksOnChecks(line)) : line;
	// Every line is searched, since a step can hide in a comment that a rendered page would not show.
	const risks = text.split('\n').flatMap((line, index) => {
		if (!storedLines.has(line)) return findRisk(line, index);
		return pastLines.has(index) ? [] : findRisk(withoutOwnRemarks(line, index), index);
	});
	const isPast = ({line}: Risk) => pastLines.has(line - 1);
	return [...risks.filter(risk => !isPast(risk)), ...risks.filter(isPast)];
}
