// npm run bench:names -- [--against DIR] [--missed] FOLDER, where FOLDER holds transcripts of Claude Code.
// Cuts each session, and counts how many of the names that the agent then used from memory are in the draft.
import {readdirSync, readFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {parseArgs} from 'node:util';
import {checkout, makeWorld} from '../support/world.js';
import {findCli, refuse} from './arguments.js';
import {median} from './measure.js';

const callsAhead = 20;
const cutShares = [0.4, 0.6, 0.8];

const fileName =
	/[\w-]+(?:\.[\w-]+)*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|[ch]|cpp|sh|sql|md|json|ya?ml|toml|html|css)\b/;
const identifier = /\b(?:[a-z]+(?:[A-Z][a-z\d]+)+|(?:[A-Z][a-z\d]+){2,}|[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+)\b/;
const hash = /\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b(?!-)/;
const name = new RegExp([fileName, identifier, hash].map(({source}) => source).join('|'), 'g');

/** These hold a tool's own words, such as `in_progress`. */
const fixedFields = ['type', 'status', 'output_mode', 'subagent_type'];

function listStrings(value) {
	if (typeof value === 'string') return [value];
	return Object.entries(value ?? {}).flatMap(([key, each]) => (fixedFields.includes(key) ? [] : listStrings(each)));
}

/** What each line of the main conversation holds: calls, and any other text. */
function readLine(line) {
	let record;
	try {
		record = JSON.parse(line);
	} catch {
		return [];
	}
	const content = record?.isSidechain ? undefined : record?.message?.content;
	const blocks = typeof content === 'string' ? [{text: content}] : (content ?? []);
	return blocks.map(({type, input, content: result, text}) => ({
		isCall: type === 'tool_use',
		isOwn: record.type === 'assistant',
		text: listStrings([input, result, text]).join('\n'),
	}));
}

/** A name is from memory if it came up before the cut, and no result or prompt has shown it since. */
function listFromMemory(lines, cut) {
	const findNames = ({text}) => text.match(name) ?? [];
	const known = new Set(lines.slice(0, cut).flat().flatMap(findNames));
	const used = new Set();
	let calls = 0;
	for (const block of lines.slice(cut).flat()) {
		if (block.isCall && ++calls > callsAhead) break;
		for (const each of findNames(block)) {
			if (block.isCall && known.has(each)) used.add(each);
			if (!block.isOwn) known.delete(each);
		}
	}
	return [...used];
}

/** Each cut falls just before a call. */
function listCuts(lines) {
	const calls = [...lines.keys()].filter(index => lines[index].some(({isCall}) => isCall));
	return calls.length < 2 * callsAhead ? [] : cutShares.map(share => calls[Math.floor(share * calls.length)]);
}

const {values, positionals} = parseArgs({
	options: {against: {type: 'string'}, missed: {type: 'boolean'}},
	allowPositionals: true,
});
if (positionals.length !== 1)
	refuse('there is no folder of transcripts', 'give one, such as a copy of ~/.claude/projects');
const folder = resolve(positionals[0]);
const app = await makeWorld({cli: findCli(values.against ?? checkout)});
const total = {sessions: 0, used: 0, held: 0, sizes: []};
try {
	for (const file of readdirSync(folder, {recursive: true}).filter(each => each.endsWith('.jsonl'))) {
		const raw = readFileSync(join(folder, file), 'utf8').split('\n');
		const lines = raw.map(readLine);
		const cuts = listCuts(lines);
		if (cuts.length > 0) total.sessions++;
		for (const cut of cuts) {
			const transcript = app.write(join(app.root, 'cut.jsonl'), `${raw.slice(0, cut).join('\n')}\n`);
			const {document} = await app.json('handoff', 'draft', '--transcript', transcript);
			const used = listFromMemory(lines, cut);
			const missed = used.filter(each => !document.includes(each));
			if (values.missed) console.log(`${file}:${cut}`, `${missed.length}/${used.length}`, ...missed);
			total.used += used.length;
			total.held += used.length - missed.length;
			total.sizes.push(Buffer.byteLength(document) / 1000);
		}
	}
} finally {
	await app.close();
}
if (total.used === 0) refuse(`${folder} has no session with ${2 * callsAhead} calls`, 'give a folder with longer ones');
const {sessions, used, held, sizes} = total;
console.log(
	`${sessions} sessions, ${sizes.length} cuts: the drafts hold ${held} of ${used} names, ${((100 * held) / used).toFixed(1)}%`,
);
console.log(
	`A draft's median size is ${median(sizes).toFixed(1)} kB, and the largest ${Math.max(...sizes).toFixed(1)} kB`,
);
