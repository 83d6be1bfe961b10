/** What `prune` says of the lines of work that would lose history, by the names of their newest sessions. */
export function lostHistoryLines(names: readonly string[]): string[] {
	if (names.length === 0) return [];
	return [`These lines of work will lose the conversations and words stored with them: ${names.join(', ')}`];
}
