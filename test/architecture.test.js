// The rules of docs/architecture.md, as allow-lists: a new folder or import fails here until it is given its place.
import {readFileSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {expect, test} from 'vitest';
import {builtInAgents} from '../source/agents/registry.js';
import {filesUnder} from './support/files.js';
import {checkout} from './support/world.js';

const source = join(checkout, 'source');
/** A feature's `keys.ts`, `form.ts` and `screen.ts` belong to the screen, so the rules see them in its folder. */
const fileName = path =>
	relative(source, path)
		.replace(/\.[jt]sx?$/, '')
		.replace(/^features\/[^/]+\/(keys|form|screen)$/, 'screen/$&');
const topFolder = name => name.split('/')[0];
const isUnder = (name, places) => places.some(place => name === place || name.startsWith(`${place}/`));

const files = filesUnder(source).map(path => {
	const text = readFileSync(path, 'utf8');
	const imports = [...text.matchAll(/(?:(import|export) (type )?[^;]*?from |import\()'([^']+)'/g)].map(match => ({
		name: match[3].startsWith('.') ? fileName(join(dirname(path), match[3])) : match[3],
		isLocal: match[3].startsWith('.'),
		isType: match[2] !== undefined,
	}));
	return {name: fileName(path), code: text.replace(/^\s*(\/\/|\/?\*).*$/gm, ''), imports};
});

const edges = files.flatMap(file =>
	file.imports.filter(each => each.isLocal).map(({name, isType}) => ({from: file.name, to: name, isType})),
);
const describe = list => list.map(({from, to}) => `${from} → ${to}`);

function reachedFrom(place) {
	const reached = new Set(files.map(file => file.name).filter(name => isUnder(name, [place])));
	expect(reached.size, place).toBeGreaterThan(0);
	for (const name of reached) for (const edge of edges) if (edge.from === name) reached.add(edge.to);
	return [...reached];
}

/** The names that lead back to themselves. */
function findCircles(pairs) {
	return [...new Set(pairs.map(({from}) => from))].filter(start => {
		const reached = new Set(pairs.filter(({from}) => from === start).map(({to}) => to));
		for (const name of reached) for (const {from, to} of pairs) if (from === name) reached.add(to);
		return reached.has(start);
	});
}

const layers = [
	['boot'],
	['cli'],
	['screen', 'hooks', 'mcp'],
	['operations'],
	['features'],
	['remote'],
	['operation'],
	['tracker'],
	['documents'],
	['agents'],
	['hosts'],
	['model'],
	['store'],
	['git'],
	['system'],
	['errors'],
	['hints'],
	['text'],
	['build'],
];
const layerIndex = name => layers.findIndex(layer => layer.includes(topFolder(name)));

test('every folder has its layer, and imports run down the list', () => {
	expect([...new Set(files.map(({name}) => topFolder(name)))].sort()).toEqual(layers.flat().sort());
	const crossing = edges.filter(({from, to}) => topFolder(from) !== topFolder(to));
	expect(describe(crossing.filter(({from, to}) => layerIndex(to) <= layerIndex(from)))).toEqual([]);
});

test('nothing but the entries in boot/ starts a bundle', () => {
	const users = edges.filter(({from, to}) => isUnder(to, ['boot']) && !isUnder(from, ['boot']));
	expect(describe(users)).toEqual([]);
});

const agentInterface = [
	'agent',
	'accounts',
	'hooks',
	'diagnostics',
	'launcher',
	'permissions',
	'processes',
	'scribe',
	'transcript',
	'registry',
].map(name => `agents/${name}`);

test('outside agents/, only the interface and the registry are imported', () => {
	const inward = edges.filter(({from, to}) => isUnder(to, ['agents']) && !isUnder(from, ['agents']));
	expect(describe(inward.filter(({to}) => !agentInterface.includes(to)))).toEqual([]);
});

test("an agent's folder is known to the registry alone", () => {
	for (const {name} of builtInAgents) {
		const folder = [`agents/${name}`];
		const inward = edges.filter(({from, to}) => isUnder(to, folder) && !isUnder(from, folder));
		expect(describe(inward)).toEqual([`agents/registry → agents/${name}/agent`]);
	}
});

test("outside agents/, no code knows an agent's name or its tools' names", () => {
	const tools = ['Bash', 'Edit', 'MultiEdit', 'Write', 'TodoWrite', 'AskUserQuestion', 'ExitPlanMode'];
	const names = [...builtInAgents.map(agent => agent.name), ...tools];
	const knowing = new RegExp(`'(${names.join('|')})'|mcp__`);
	const outside = files.filter(({name}) => !isUnder(name, ['agents']));
	expect(outside.filter(({code}) => knowing.test(code)).map(({name}) => name)).toEqual([]);
});

test('the screen reaches a project only through ProjectApi', () => {
	const ownTerminal = ['system', 'hosts/tmux/detach-keys'];
	const pure = [
		'text',
		'errors',
		'hints',
		'operation',
		'operations',
		'tracker/filter',
		'tracker/view-words',
		'features/handoffs/render',
		'features/review/comment',
		'model/address',
		'model/sessions/tree',
		'model/sessions/status',
		'model/sessions/attention',
		'model/messages/message',
	];
	const isAllowed = name => isUnder(name, ['screen', ...pure, ...ownTerminal]) || /^features\/[^/]+\/text$/.test(name);
	const used = edges.filter(
		({from, isType}) => isUnder(from, ['screen']) && !isUnder(from, ['screen/project']) && !isType,
	);
	expect(describe(used.filter(({to}) => !isAllowed(to)))).toEqual([]);
	// The screen has several projects open. A link has one.
	expect(files.filter(({code}) => code.includes('process.chdir')).map(({name}) => name)).toEqual(['cli/serve']);
});

test.each([
	['model', ['documents']],
	['tracker', ['documents']],
	['model/messages', ['model/handoffs', 'documents']],
	['model/handoffs', ['model/messages']],
	['features/messages', ['features/handoffs', 'features/fork']],
	['features/handoffs', ['features/messages']],
	['features/fork', ['features/messages']],
])('nothing in %s leads to %j', (place, forbidden) => {
	expect(reachedFrom(place).filter(name => isUnder(name, forbidden))).toEqual([]);
});

test('features form no circle, and neither do files', () => {
	const feature = name => name.split('/')[1];
	const betweenFeatures = edges
		.filter(({from, to}) => isUnder(from, ['features']) && isUnder(to, ['features']))
		.map(({from, to}) => ({from: feature(from), to: feature(to)}))
		.filter(({from, to}) => from !== to);
	expect(findCircles(betweenFeatures)).toEqual([]);
	expect(findCircles(edges)).toEqual([]);
});

test('a short child process goes through system/run.ts', () => {
	const starters = ['node:child_process', 'execa', 'simple-git'];
	const starting = files.filter(({imports}) => imports.some(({name}) => starters.includes(name)));
	expect(new Set(starting.map(({name}) => name))).toEqual(
		new Set([
			// A scribe runs for minutes, and its answer is streamed.
			'agents/scribe-process',
			// The process that holds the links lives as long as the screen.
			'screen/project/link-client',
			// A link stays open, and is spoken to.
			'remote/link',
			// What removes a scribe's temporary folder must outlive a cancel.
			'features/fork/scribe',
			// Making or removing a worktree can take minutes.
			'git/long-commands',
			// A worker outlives the process that starts it.
			'store/workers',
			// An editor or an attached session has the terminal.
			'system/foreground',
			'system/run',
		]),
	);
});
