// Reads what `git diff --raw --numstat -z` prints, with or without `--patch`. Names come from the lists, which quote nothing.

export type FileChange = {
	path: string;
	/** The name that it had before a rename. */
	from: string | null;
	/** Git's letter, such as `M` or `R`, or `?` for a file that is not added. */
	status: string;
	/** The modes before and after, if they differ. */
	modes: string[] | null;
	/** Both are null for a file whose lines were not counted. */
	added: number | null;
	removed: number | null;
	/** Its hunks, each starting with an `@@` line. */
	lines: string[];
	/** Why its lines are not given. */
	omitted: 'binary' | 'large' | 'unread' | 'index-only' | null;
};

export const namedChange = (path: string, status: string): FileChange => ({
	path,
	from: null,
	status,
	modes: null,
	added: null,
	removed: null,
	lines: [],
	omitted: null,
});

const absentMode = '000000';

function parseLists(text: string): FileChange[] {
	const fields = text.split('\0');
	const files: FileChange[] = [];
	let at = 0;
	const take = () => fields[at++] ?? '';
	while (fields[at]?.startsWith(':')) {
		const [before = '', after = '', , , score = ''] = take().slice(1).split(' ');
		const from = /^[RC]/.test(score) ? take() : null;
		const hasNewMode = before !== after && before !== absentMode && after !== absentMode;
		files.push({...namedChange(take(), score.charAt(0)), from, modes: hasNewMode ? [before, after] : null});
	}
	const byPath = new Map(files.map(file => [file.path, file]));
	while (fields[at]) {
		const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(take()) ?? [];
		// A rename has no name here. Its old name and its new one follow.
		if (!name) at++;
		const file = byPath.get(name || take());
		const counts = added === '-' ? {omitted: 'binary'} : {added: Number(added), removed: Number(removed)};
		if (file) Object.assign(file, counts);
	}
	return files;
}

/** The hunks of each file in turn. A file that became a link has two patches, under the same heading. */
function splitPatch(patch: string): string[][] {
	const parts: string[][] = [];
	let heading = '';
	let isInHunk = false;
	for (const line of patch.split('\n')) {
		if (line.startsWith('diff --git ')) {
			if (line !== heading) parts.push([]);
			heading = line;
			isInHunk = false;
		}
		isInHunk ||= line.startsWith('@@');
		if (isInHunk && line !== '') parts.at(-1)?.push(line);
	}
	return parts;
}

export function parseDiff(output: string): FileChange[] {
	const listsEnd = output.indexOf('\0\0');
	if (listsEnd < 0) return parseLists(output);
	const parts = splitPatch(output.slice(listsEnd + 2));
	return parseLists(output.slice(0, listsEnd)).map((file, index) => ({...file, lines: parts[index] ?? []}));
}
