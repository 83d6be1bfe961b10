// What a shared handoff holds, read from the very files that are sent or have come, and the secrets among that.
import {join} from 'node:path';
import {readDocument} from '../../documents/parse/read.js';
import {findSecrets} from '../../documents/secrets/redact.js';
import {ForklineError} from '../../errors.js';
import {checkWhole, lendPack, type Scratch} from '../../git/pack.js';
import {type Addition, describeUnpushed, listAdditions} from '../../git/unpushed.js';
import type {Project} from '../../store/project.js';
import {readText, tryStat} from '../../system/files.js';
import {count} from '../../text/template.js';
import {documentName, type Manifest, packName} from '../carry/manifest.js';
import {checkFolder} from '../carry/receive.js';

/** `folder` has the manifest's files. */
export type Unpacked = {manifest: Manifest; bases: readonly string[]; folder: string; scratch: Scratch};

/** It first makes the checks that a receiver makes. Nothing enters the repository. */
export async function readContents(project: Project, {manifest, bases, folder, scratch}: Unpacked) {
	const {head, changes, leftBehind} = manifest.past.work;
	await checkFolder(project, manifest, folder);
	if (tryStat(join(folder, packName))) lendPack(join(folder, packName), scratch);
	await checkWhole(project.root, head, changes, scratch);
	return {
		task: manifest.outline.task,
		goal: manifest.outline.goal ?? null,
		document: readDocument(join(folder, documentName)),
		attachments: manifest.files.flatMap(({name}) => (name === documentName || name === packName ? [] : name)),
		...(await describeUnpushed(project.root, scratch, {head, bases, changes})),
		leftBehind,
	};
}

export type Contents = Awaited<ReturnType<typeof readContents>>;

function describePlace({commit, path}: Addition, line: number): string {
	if (path === undefined) return `the message of commit ${commit}`;
	return `${path}:${line}${commit ? `, in commit ${commit}` : ''}`;
}

const separator = '\n\0\n';

/** Each scan has a cost of its own, so they are scanned as one text. */
async function findPlaces(additions: readonly Addition[]): Promise<string[]> {
	const texts = additions.map(({lines}) => lines.join('\n'));
	const secrets = (await findSecrets(texts.join(separator))).filter(({kind}) => kind !== 'e-mail address');
	const places: string[] = [];
	let offset = 0;
	for (const [index, addition] of additions.entries()) {
		const text = texts[index] ?? '';
		const end = offset + text.length + separator.length;
		for (; secrets[0] && secrets[0].start < end && places.length < 1000; secrets.shift()) {
			const line = addition.first + text.slice(0, secrets[0].start - offset).split('\n').length - 1;
			places.push(`a ${secrets[0].kind} at ${describePlace(addition, line)}`);
		}
		offset = end;
	}
	return [...new Set(places)];
}

const mostNamed = 10;

/** `document` is where the user would mend the document. The refusal never repeats a secret. */
export async function refuseSecrets({root}: Project, {manifest, bases, folder, scratch}: Unpacked, document: string) {
	const whole = (path: string, text = ''): Addition => ({path, first: 1, lines: [text]});
	const files = manifest.files.filter(({name}) => name !== packName);
	const {outline, past} = manifest;
	const places = await findPlaces([
		...files.map(({name}) =>
			whole(name === documentName ? document : `the handoff's ${name}`, readText(join(folder, name))),
		),
		whole(
			"the handoff's goal, names and rules",
			[outline.goal, outline.title, ...past.sessions.map(({name}) => name), ...(past.limits?.flags ?? [])].join('\n'),
		),
		...(await listAdditions(root, scratch, {...past.work, bases})),
	]);
	if (places.length === 0) return;
	const rest = places.length > mostNamed ? [`and ${count(places.length - mostNamed, 'more', 'more')}`] : [];
	throw new ForklineError(
		'secret',
		`nothing was shared, since it holds ${[...places.slice(0, mostNamed), ...rest].join('; ')}`,
		'take it out, of a commit by rewriting that, or have git ignore the file; then share again',
	);
}
