import type {Block} from './outline.js';

export type Risk = {line: number; kind: string; step: string};

const pipesToShell = [
	// `… | sh` or `… | sudo python`, but not a table's last cell or a name such as `node-gyp`.
	/\|\s*(sudo\s+(-\S+\s+)*)?(\S*\/)?((ba|z|da|k|fi)?sh|python3?|node|perl|ruby|iex)\b(?!\s*\|\s*$|[.-]\w)/,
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

/** A command with its outcome, as Forkline's record lists it. */
const pastRun = /^- `.*`: (passed|failed(, exit \d+)?|no outcome)$/;

function listRecordLines(outline: readonly Block[]): Set<number> {
	const lines = new Set<number>();
	for (const {start, end} of outline.filter(({own}) => own === 'record'))
		for (let line = start; line < end; line++) lines.add(line);
	return lines;
}

/** Steps that need the user's yes. Forkline's own record of past commands holds no steps. */
export function findRisks(text: string, outline: readonly Block[]): Risk[] {
	const recordLines = listRecordLines(outline);
	// Every line is searched, since a step can hide in a comment that a rendered page would not show.
	return text.split('\n').flatMap((line, index) => {
		if (recordLines.has(index) && pastRun.test(line)) return [];
		const found = kinds.filter(({patterns}) => patterns.some(pattern => pattern.test(line)));
		if (found.length === 0) return [];
		return {line: index + 1, kind: found.map(({name}) => name).join(' and '), step: line.trim().slice(0, 200)};
	});
}
