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

/** A longer line is kept with one more character than this, which shows that it was cut. */
const longestLine = 1000;

/** In characters, with some more for each line. A file may take a quarter of what is left, so that small ones still fit. */
export const roomForPatches = 8_000_000;
export const measureLine = (line: string) => line.length + 16;

type Patch = {heading: string; lines: string[]; size: number; isTooLarge: boolean};

/** Takes the output piece by piece, and holds a bounded part of it, however long the patch or any line of it. */
export class DiffReader {
	private lists = '';
	private isPastLists = false;
	private line = '';
	private room = roomForPatches;
	private readonly patches: Patch[] = [];
	private isInHunk = false;

	take(piece: string): void {
		let text = piece;
		if (!this.isPastLists) {
			const end = (this.lists.endsWith('\0') ? `\0${piece}` : ` ${piece}`).indexOf('\0\0');
			this.lists += end < 0 ? piece : piece.slice(0, end);
			if (end < 0) return;
			this.isPastLists = true;
			text = piece.slice(end + 1);
		}
		for (const [index, part] of text.split('\n').entries()) {
			if (index > 0) this.endLine();
			if (this.line.length <= longestLine || this.line.startsWith('diff --git ')) this.line += part;
		}
	}

	finish(): FileChange[] {
		this.endLine();
		return parseLists(this.lists).map((file, index) => {
			const {lines = [], isTooLarge} = this.patches[index] ?? {};
			return isTooLarge ? {...file, omitted: 'large'} : {...file, lines};
		});
	}

	private endLine(): void {
		const {line} = this;
		const patch = this.patches.at(-1);
		this.line = '';
		if (line.startsWith('diff --git ')) {
			this.isInHunk = false;
			// A file that became a link has two patches, under the same heading.
			if (line === patch?.heading) return;
			if (patch && !patch.isTooLarge) this.room -= patch.size;
			this.patches.push({heading: copy(line), lines: [], size: 0, isTooLarge: false});
			return;
		}
		this.isInHunk ||= line.startsWith('@@');
		if (!patch || patch.isTooLarge || !this.isInHunk || line === '') return;
		const kept = copy(line.slice(0, longestLine + 1));
		patch.lines.push(kept);
		patch.size += measureLine(kept);
		if (patch.size > this.room / 4) Object.assign(patch, {lines: [], isTooLarge: true});
	}
}

/** A slice of a string keeps all of that string in memory. */
const copy = (text: string) => Buffer.from(text).toString();
