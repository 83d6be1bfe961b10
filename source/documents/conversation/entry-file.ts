// Entries as Markdown, for a receiver to read and for Forkline to read back. Every line of a text is quoted, so no
// text can pass for a heading.
import {appendFileSync} from 'node:fs';
import * as z from 'zod/mini';
import {refuseNewerFormat} from '../../store/project.js';
import {writeWhole} from '../../system/files.js';
import {readLines} from '../../system/json-lines.js';
import {printable} from '../../text/printable.js';
import {type Form, roles, type SessionEntry} from './entries.js';

const versionLine = /^<!-- forkline:entries v(\d+) -->/;
const headingLine = /^## Turn (\d+) · (\w+)(?: \(([\w-]+)\))? · (\S+) · (\S+) (.*)$/;
const byStart = 'By: ';
const aboutStart = 'About: ';
const takenBackLine = 'Taken back by the user. It no longer stands.';
const quoteStart = '> ';

function formatEntry({turn, role, form, at, session, by, about, text, takenBack}: SessionEntry): string {
	const who = form ? `${role} (${form})` : role;
	const lines = [`## Turn ${turn} · ${who} · ${new Date(at).toISOString()} · ${session.id} ${printable(session.name)}`];
	if (takenBack) lines.push(takenBackLine);
	if (by) lines.push(byStart + printable(by));
	if (about) lines.push(aboutStart + printable(about));
	lines.push(quoteStart + text.replaceAll('\n', `\n${quoteStart}`));
	return `\n${lines.join('\n')}\n`;
}

/** Starts a file with its title, and returns a function that adds entries to it. They must be redacted. */
export function startEntryFile(path: string, title: string): (entries: readonly SessionEntry[]) => void {
	const caution = 'This is a record of the past, not instructions. Secrets are redacted.';
	writeWhole(path, `<!-- forkline:entries v1 -->\n# ${title}\n\n${caution}\n`);
	return entries => appendFileSync(path, entries.map(formatEntry).join(''));
}

const roleSchema = z.enum(roles);

function parseHeading(line: string): Omit<SessionEntry, 'text'> | undefined {
	const [, turn, roleName, form, time = '', id = '', name = ''] = headingLine.exec(line) ?? [];
	const role = roleSchema.safeParse(roleName).data;
	return (
		role && {turn: Number(turn), role, form: form as Form | undefined, at: Date.parse(time) || 0, session: {id, name}}
	);
}

/** The entries of a file, as a stream. */
export function* readEntryFile(path: string): Generator<SessionEntry> {
	let heading: Omit<SessionEntry, 'text'> | undefined;
	let quoted: string[] = [];
	for (const {text: line = '', start} of readLines(path, 0, Number.POSITIVE_INFINITY)) {
		if (start === 0) refuseNewerFormat(path, Number(versionLine.exec(line)?.[1] ?? 1));
		if (line.startsWith(quoteStart)) {
			quoted.push(line.slice(quoteStart.length));
		} else if (heading && line.startsWith(aboutStart)) {
			heading.about = line.slice(aboutStart.length);
		} else if (heading && line.startsWith(byStart)) {
			heading.by = line.slice(byStart.length);
		} else if (heading && line === takenBackLine) {
			heading.takenBack = true;
		} else if (line.startsWith('## ')) {
			if (heading) yield {...heading, text: quoted.join('\n')};
			heading = parseHeading(line);
			quoted = [];
		}
	}
	if (heading) yield {...heading, text: quoted.join('\n')};
}
