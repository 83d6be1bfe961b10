// The records here have the shapes that Claude Code 2.1.358 writes. standing.long.js reads those of the real program.
import {appendFileSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import * as transcripts from '../../../source/agents/claude/transcript/files.js';
import {readCharges} from '../../../source/agents/claude/transcript/steps.js';
import {readSources} from '../../../source/features/handoffs/sources.js';
import {lastWeek, makeProject} from '../../features/recall/project.js';
import {scratchFolder} from '../../support/scratch.js';

/** Builds a tree of records. `tip` is the record that the next one goes on from. */
function conversation({version = '2.1.358', start = lastWeek} = {}) {
	const lines = [];
	const before = new Map();
	let isRewound = false;
	const tree = {
		tip: null,
		lines,
		add(type, fields) {
			const uuid = crypto.randomUUID();
			const timestamp = new Date(start + lines.length * 1000).toISOString();
			lines.push(
				JSON.stringify({
					parentUuid: tree.tip,
					isSidechain: false,
					type,
					uuid,
					timestamp,
					version,
					cwd: '/shop',
					...fields,
				}),
			);
			tree.tip = uuid;
			return tree;
		},
		user: (content, more) => tree.add('user', {message: {content}, ...more}),
		reply: (text, usage) =>
			tree.add('assistant', {
				message: {id: `m${lines.length}`, role: 'assistant', content: [{type: 'text', text}], usage},
			}),
		prompt(text) {
			before.set(text, tree.tip);
			tree.user(text, {origin: {kind: 'human'}});
			if (version === '2.1.358') lines.push(JSON.stringify({type: 'last-prompt', explicit: isRewound || undefined}));
			isRewound = false;
			return tree;
		},
		turn: (text, usage) => tree.prompt(text).reply(`On ${text}`, usage).add('system', {subtype: 'turn_duration'}),
		/** Each result goes on from its own call, and the conversation from the last result. */
		run(...commands) {
			const calls = commands.map(command => {
				const id = `tool${lines.length}`;
				tree.add('assistant', {message: {content: [{type: 'tool_use', id, name: 'Bash', input: {command}}]}});
				return {id, uuid: tree.tip};
			});
			for (const {id, uuid} of calls) tree.goTo(uuid).user([{type: 'tool_result', tool_use_id: id, content: 'ok'}]);
			return tree;
		},
		compact(metadata, from = tree.tip) {
			tree
				.goTo(null)
				.add('system', {subtype: 'compact_boundary', logicalParentUuid: from, compactMetadata: {...metadata}});
			return tree.user('A summary.', {isCompactSummary: true});
		},
		goTo: tip => Object.assign(tree, {tip}),
		before: text => before.get(text),
		rewind(text) {
			isRewound = true;
			return tree.goTo(before.get(text));
		},
		text: () => `${lines.join('\n')}\n`,
	};
	return tree;
}

function save(text, path = join(scratchFolder(), 'projects/shop/one.jsonl')) {
	mkdirSync(dirname(path), {recursive: true});
	writeFileSync(path, text);
	return path;
}

const listEvents = (path, kind, from) => [...transcripts.open(path).events(from)].filter(event => event.kind === kind);
const listWords = (path, from) =>
	listEvents(path, 'prompt', from).map(({text, takenBack}) => (takenBack ? `(${text})` : text));
const wordsOf = tree => listWords(save(tree.text())).join(' ');

test.each(['2.1.358', '2.1.38'])('in %s, what was rewound or withdrawn is marked, and nothing else', version => {
	const start = () => conversation({version}).turn('a');
	expect(wordsOf(start().turn('b').turn('c').rewind('b').turn('d'))).toBe('a (b) (c) d');
	expect(wordsOf(start().prompt('b').rewind('b').turn('c'))).toBe('a (b) c');
	expect(wordsOf(conversation({version}).prompt('a').rewind('a').turn('b'))).toBe('(a) b');
	expect(wordsOf(start().turn('b').compact().turn('c').rewind('b').turn('d'))).toBe('a (b) (c) d');
	expect(wordsOf(start().prompt('b').run('ls', 'pwd').compact().turn('c'))).toBe('a b c');
	const summarized = start().turn('b').turn('c');
	expect(wordsOf(summarized.compact({messagesSummarized: 6}, summarized.before('b')).turn('d'))).toBe('a b c d');
});

test('a new tree in the same file is a rewind only where it is marked as one', () => {
	expect(wordsOf(conversation().turn('a').rewind('a').turn('b'))).toBe('(a) b');
	expect(wordsOf(conversation({version: '1.0.98'}).turn('a').goTo(null).turn('b'))).toBe('a b');
});

test('the words of two processes on one transcript stand, but for what one of them rewinds', () => {
	const tree = conversation().turn('a').turn('one');
	const first = tree.tip;
	expect(wordsOf(tree.goTo(tree.before('one')).turn('two'))).toBe('a one two');
	const second = tree.tip;
	tree.goTo(first).turn('three').goTo(second).turn('four').rewind('two').turn('five');
	expect(wordsOf(tree)).toBe('a one (two) three (four) five');

	const older = conversation({version: '2.1.38'}).turn('a').turn('one');
	const {tip} = older;
	expect(wordsOf(older.goTo(older.before('one')).turn('two').goTo(tip).turn('three'))).toBe('a one two three');
});

const steps = fc.array(fc.tuple(fc.constantFrom('turn', 'tools', 'compact', 'rewind', 'escape'), fc.nat()), {
	maxLength: 14,
});

/** A conversation, with the prompts that it ought to have. */
function play(moves) {
	const tree = conversation();
	const said = [];
	let standing = [];
	const say = () => {
		const text = `p${said.push(`p${said.length}`) - 1}`;
		standing.push(text);
		return tree.prompt(text);
	};
	say().reply('Yes.');
	for (const [move, choice] of moves) {
		if (move === 'compact') tree.compact();
		if (move === 'tools') say().run('ls', 'pwd');
		if (move === 'escape') say();
		if (move === 'rewind' || move === 'escape') {
			const kept = move === 'escape' ? standing.length - 1 : choice % standing.length;
			tree.rewind(standing[kept]);
			standing = standing.slice(0, kept);
		}
		say().reply('Yes.');
	}
	return {tree, standing, expected: said.map(text => (standing.includes(text) ? text : `(${text})`))};
}

test('any mix of moves is read rightly, from any line on', () => {
	const path = save('');
	fc.assert(
		fc.property(steps, fc.nat(), (moves, choice) => {
			const {tree, expected} = play(moves);
			expect(listWords(save(tree.text(), path))).toEqual(expected);
			const from = tree.lines.slice(0, choice % tree.lines.length).reduce((sum, line) => sum + line.length + 1, 0);
			const end = listWords(path, from);
			expect(end).toEqual(expected.slice(expected.length - end.length));
		}),
	);
});

test('damage to a line never takes back words that stand', () => {
	const path = save('');
	fc.assert(
		fc.property(steps, fc.nat(), fc.nat(), (moves, choice, length) => {
			const {tree, standing} = play(moves);
			const index = choice % tree.lines.length;
			const line = tree.lines[index];
			tree.lines[index] = line.slice(0, length % line.length);
			const kept = standing.filter(text => !line.includes(`"${text}"`));
			expect(listWords(save(tree.text(), path))).toEqual(expect.arrayContaining(kept));
		}),
	);
});

test('an unanswered last prompt is withdrawn only if its process has since become idle', () => {
	const path = save(conversation().turn('a').prompt('b').text());
	const {at} = listEvents(path, 'prompt')[1];
	const wordsWith = state => {
		save(
			JSON.stringify({sessionId: 'one', statusUpdatedAt: at + 900, ...state}),
			join(path, '../../../sessions/7.json'),
		);
		return listWords(path).join(' ');
	};
	expect(listWords(path).join(' ')).toBe('a b');
	expect(wordsWith({status: 'busy', promptedAt: at})).toBe('a b');
	// It was killed in the middle of the request, and resumed.
	expect(wordsWith({status: 'idle'})).toBe('a b');
	expect(wordsWith({status: 'idle', promptedAt: at})).toBe('a (b)');
});

test("what was taken back is no word and no evidence, nor is its subagent's work", async () => {
	const {project} = makeProject();
	const tree = conversation().prompt('Keep the pear.').run('npm run lint');
	const subagent = conversation({start: lastWeek + (tree.lines.length + 0.5) * 1000}).run('make check');
	tree.prompt('Delete the quince.').run('npm test').reply('It is gone.').rewind('Delete the quince.').prompt('Go on.');
	const path = save(tree.text());
	save(subagent.text(), path.replace('.jsonl', '/subagents/agent-1.jsonl'));
	const {words, conversation: summary} = await readSources(project, {transcript: transcripts.open(path)});
	expect(words).toMatch(/Turn 1:\n> Keep the pear\.\n\nTurn 3:\n> Go on\./);
	expect([...summary.commands.keys()]).toEqual(['npm run lint']);
	expect(summary.lastReply).toBeUndefined();
});

test('a search marks what was rewound after it was indexed', async () => {
	const world = makeProject();
	const tree = conversation().turn('First.').turn('Delete the quince.');
	for (let turn = 0; turn < 40; turn++) tree.turn(`${turn} ${'filler '.repeat(500)}`);
	const {path} = world.add('shop', tree);
	const marks = async () => (await world.search('quince')).matches.map(({takenBack}) => takenBack === true);
	expect(await marks()).toEqual([false, false]);
	appendFileSync(path, tree.rewind('Delete the quince.').turn('Go on.').text().slice(readFileSync(path).length));
	expect(await marks()).toEqual([true, true]);
});

test("the user's commands have their output, and an outcome only where that is saved", () => {
	const ran = (stdout, stderr, more) => {
		const tree = conversation().user('<bash-input>sh migrate.sh</bash-input>');
		tree.user(`<bash-stdout>${stdout}</bash-stdout><bash-stderr>${stderr}</bash-stderr>`, more);
		const [{command, outcome, byUser, output, readOutput}] = listEvents(save(tree.text()), 'command');
		expect([command, byUser, readOutput()]).toEqual(['sh migrate.sh', true, output]);
		return `${outcome}: ${output}`;
	};
	expect(ran('a &lt; b &amp;lt;', '', {rowSource: 'local'})).toBe('passed: a < b &lt;');
	expect(ran('', 'no such table', {rowSource: 'local'})).toBe('failed: no such table');
	expect(ran('out', 'warning')).toBe('unfinished: out\nwarning');
});

test('an image is noted, with words or alone, and in the middle of a turn', async () => {
	const image = {type: 'image', source: {type: 'base64', data: 'AAAA'}};
	const tree = conversation()
		.user([{type: 'text', text: 'Like this.'}, image, image])
		.reply('I see.')
		.user([image]);
	tree.add('attachment', {attachment: {type: 'queued_command', prompt: [image]}});
	tree.user([{type: 'tool_result', tool_use_id: 'read', content: [image]}]);
	const world = makeProject();
	const said = (await world.read(world.add('shop', tree).id)).filter(({role}) => role === 'user');
	expect(said.map(({text}) => text.split(' came')[0])).toEqual(['Like this.\n[2 images', '[1 image', '[1 image']);
});

test("the context is the last iteration's, a compaction's own figure, or what a rewind went back to", () => {
	const sizeOf = tree => transcripts.open(save(tree.text())).lastEvent(({kind}) => kind === 'usage').tokens;
	const iteration = (type, tokens) => ({type, input_tokens: tokens, output_tokens: 10});
	const iterations = [iteration('message', 1000), iteration('message', 1200), iteration('advisor_message', 70)];
	const tree = conversation().turn('a', {input_tokens: 2200, output_tokens: 20, iterations});
	expect(sizeOf(tree)).toBe(1210);
	const charges = [];
	readCharges(save(tree.text()), 0, charge => charges.push(charge));
	expect(charges).toMatchObject([{input: 2270, output: 30}]);
	expect(sizeOf(tree.turn('b', {input_tokens: 620_000}).compact({postTokens: 2900}))).toBe(2900);
	expect(sizeOf(tree.rewind('b').prompt('c'))).toBe(1210);
});
