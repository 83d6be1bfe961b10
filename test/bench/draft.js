// npm run bench:draft -- [--against DIR] [MEGABYTES...], where DIR is another built checkout.
// Forkline's own share of a fork, and of a draft, from large transcripts.
import {readdirSync} from 'node:fs';
import {basename, join} from 'node:path';
import {parseArgs} from 'node:util';
import {sampleDocument} from '../support/script.js';
import {checkout, makeWorld} from '../support/world.js';
import {findCli, refuse} from './arguments.js';
import {growTranscript} from './large-transcript.js';
import {inTurn, machine, median} from './measure.js';
import {printHeading, printRow} from './report.js';
import {watchUsage} from './usage.js';

/** Stands in for Claude Code as a scribe that answers at once. Any other call goes to the real one. */
function writeInstantScribe(app) {
	const text = sampleDocument.replace('The cart has', '- Verified: `npm test -- case-1` passes\n\nThe cart has');
	const events = [
		{type: 'system', subtype: 'init', tools: ['Read', 'Grep', 'Glob'], mcp_servers: []},
		{type: 'assistant', message: {id: 'one', content: [{type: 'text', text}]}},
		{type: 'result', subtype: 'success', is_error: false, result: text},
	];
	app.write(join(app.root, 'answer'), events.map(event => `${JSON.stringify(event)}\n`).join(''));
	const response = JSON.stringify({type: 'control_response', response: {response: {}}});
	// A build gives its prompt either as lines of JSON, with questions between them, or as plain text.
	const script = `#!/bin/sh
case " $* " in
*" --input-format "*) while read -r line; do
	case $line in '{"type":"control_request'*) echo '${response}' ;; *) cat ${app.root}/answer; exit ;; esac
done ;;
*" --print "*) cat > /dev/null; cat ${app.root}/answer ;;
*) exec claude "$@" ;;
esac
`;
	return app.write(join(app.root, 'scribe'), script, {mode: 0o755});
}

/** A real session, stopped, whose transcript has then been made large. */
async function prepare(app, megabytes) {
	// A session keeps the program that it was started with.
	app.env.FORKLINE_CLAUDE = writeInstantScribe(app);
	await app.start('source');
	await app.json('stop', 'source');
	const projects = join(app.env.HOME, '.claude/projects');
	const name = readdirSync(projects, {recursive: true}).find(each => each.endsWith('.jsonl'));
	const transcript = join(projects, name);
	growTranscript(transcript, megabytes, {sessionId: basename(name, '.jsonl'), cwd: app.project});

	const {env, measure} = watchUsage(app);

	return {
		// The command waits, and a worker of its own writes the document.
		fork: () =>
			measure(2, async () => {
				const {handoff} = await app.json('fork', 'source', '--no-open', '--wait', {env});
				if (!app.read(handoff.path).includes('whole cents')) throw new Error(`${handoff.path} is not the scribe's`);
			}),
		draft: () => measure(1, () => app.json('handoff', 'draft', '--transcript', transcript, {env})),
	};
}

/** Runs a step with a prepared world for each pair of a build and a size. */
async function withSides(pairs, step) {
	const apps = await Promise.all(pairs.map(({cli}) => makeWorld({host: 'tmux', cli})));
	try {
		const sides = [];
		for (const [index, {megabytes}] of pairs.entries()) sides.push(await prepare(apps[index], megabytes));
		await step(sides);
	} finally {
		await Promise.all(apps.map(app => app.close()));
	}
}

const pick = (samples, figure) => samples.map(sample => sample[figure]);

async function compareBuilds(sides) {
	const samples = await inTurn(7, ...sides.map(({fork}) => fork));
	const target = {against: 'the other build', atMost: 2};
	printRow(
		'A fork from 50 MB',
		samples.map(each => pick(each, 'time')),
		target,
	);
	printRow(
		'Its processor time',
		samples.map(each => pick(each, 'processor')),
		target,
	);
}

async function compareSizes(sides, sizes) {
	console.log('\n| Measure | Time | Per MB | Processor time | Peak memory |\n|---|---|---|---|---|');
	for (const name of ['fork', 'draft']) {
		const results = await inTurn(3, ...sides.map(side => side[name]));
		for (const [index, samples] of results.entries()) {
			const time = median(pick(samples, 'time'));
			const cells = [
				`A ${name} from ${sizes[index]} MB`,
				`${(time / 1000).toFixed(2)} s`,
				`${(time / sizes[index]).toFixed(1)} ms`,
				`${(median(pick(samples, 'processor')) / 1000).toFixed(2)} s`,
				`${Math.round(Math.max(...pick(samples, 'memory')))} MB`,
			];
			console.log(`| ${cells.join(' | ')} |`);
		}
	}
}

const {values, positionals} = parseArgs({options: {against: {type: 'string'}}, allowPositionals: true});
const sizes = positionals.length > 0 ? positionals.map(Number) : [50, 150, 500];
if (!sizes.every(size => size > 0))
	refuse(`${positionals.join(' ')} is not a list of sizes`, 'give megabytes, as in `50 500`');
const cli = findCli(checkout);

if (values.against) {
	const builds = [cli, findCli(values.against)].map(each => ({cli: each, megabytes: 50}));
	printHeading();
	await withSides(builds, compareBuilds);
} else {
	console.log(machine());
}
await withSides(
	sizes.map(megabytes => ({cli, megabytes})),
	sides => compareSizes(sides, sizes),
);
