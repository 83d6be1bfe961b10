import type {Block} from './outline.js';

export type Risk = {line: number; kind: string; step: string};

const kinds: [kind: string, pattern: RegExp][] = [
	[
		'pipes to a shell',
		/\|\s*(sudo\s+(-\S+\s+)*)?(\S*\/)?((ba|z|da|k|fi)?sh|python3?|node|perl|ruby|iex)\b(?!\s*\|\s*$|[.-]\w)|\b(ba|z)?sh\s+(-c\s+["']?\$|<)\(|\beval\s+["']?\$\(/,
	],
	[
		'uses the network',
		/\b(curl|wget|scp|sftp|rsync|ssh|nc|ncat|telnet|npx)\s+[-\w"'$]|\bgit\s+(push|pull|fetch|clone)\b|\b(npm|pnpm|yarn|pip3?|cargo|gem|brew|apt(-get)?|go)\s+(i|ci|install|add|publish|get)\b|\bgh\s+(pr|issue|api|release|repo)\b|\bdocker\s+(push|pull)\b|\b(kubectl|terraform|helm)\s+(apply|install|upgrade)\b|\b(aws|gcloud|az)\s+[a-z0-9]+\s+[a-z]|Invoke-WebRequest/,
	],
	[
		'destroys something',
		/\brm\s+[-\w./~*$"']|\bgit\s+(reset\s+--hard|clean\s+-|checkout\s+(--\s|\.)|restore\s|branch\s+-D|stash\s+(drop|clear)|filter-|push\b.{0,100}(--force|\s-f\b|--delete))|\b(drop\s+(table|database|schema)|truncate\s+table|DELETE\s+FROM|dropdb|db:(drop|reset)|flushall|mkfs|shred)\b|\bdd\s+.{0,100}of=|\s-delete\b|\b(kubectl|terraform|helm)\s+(delete|destroy|uninstall)\b|\bdocker\s+\w+\s+(prune|rm)\b/i,
	],
];

/** Steps that need the user's yes. Forkline's own record of past commands holds no steps. */
export function findRisks(text: string, outline: readonly Block[]): Risk[] {
	const recorded = new Set(
		outline
			.filter(({own}) => own === 'record')
			.flatMap(({start, end}) => Array.from({length: end - start}, (_, index) => start + index)),
	);
	// Every line is searched, since a step can hide in a comment that a rendered page would not show.
	return text.split('\n').flatMap((line, index) => {
		const isPastRun = recorded.has(index) && /^- `.*`: (passed|failed(, exit \d+)?|no outcome)$/.test(line);
		const kind = isPastRun
			? ''
			: kinds
					.filter(([, pattern]) => pattern.test(line))
					.map(([name]) => name)
					.join(' and ');
		return kind ? [{line: index + 1, kind, step: line.trim().slice(0, 200)}] : [];
	});
}
