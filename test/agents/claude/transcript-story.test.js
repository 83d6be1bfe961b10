import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';

test('all that the user says to real Claude Code is in a draft, once and in order', async () => {
	const app = await startApp();
	app.write('.claude/commands/ship.md', 'The body of a skill: $ARGUMENTS');
	const claude = await app.terminal(['claude', '--permission-mode', 'manual'], {rows: 50});
	await claude.sees(/^❯/m);

	let release;
	const typed = new Promise(resolve => {
		release = resolve;
	});
	const options = ['Half up', 'Half even'].map(label => ({label, description: label}));
	const questions = [{question: 'Which rounding?', header: 'Tax', multiSelect: false, options}];
	app.model.on('Add refunds', () =>
		typed.then(() => ({tool: 'Read', input: {file_path: join(app.project, 'cart.js')}})),
	);
	const after = (words, reply) => app.model.rule(request => request.last.includes(words) && reply);
	after('Never use floats', {tool: 'Bash', input: {command: 'git commit -am refunds'}});
	after('Not before review', {tool: 'AskUserQuestion', input: {questions}});
	after('Half up', {text: 'Rounding is settled.'});

	await claude.say('Add refunds');
	await app.model.received('Add refunds');
	await claude.say('Never use floats');
	await claude.sees(/queued/i);
	release();

	await claude.sees('Do you want to proceed?');
	// One Down too many would wrap round to the first choice.
	await claude.pressUntil('End', /❯ \d\. No/);
	await claude.press('Tab');
	await claude.sees(/No, /);
	await claude.say('Not before review');

	await claude.sees('Half even');
	await claude.pressUntil('Enter', /Rounding is settled/);

	after('The body of a skill', {text: 'It is shipped.'});
	await claude.say('/ship when a <b');
	await claude.sees('It is shipped.');

	const findPlanFile = request => /\/\S+plans\/\S+\.md/.exec(request.all)[0];
	app.model.on(
		'Plan the tax',
		request => ({tool: 'Write', input: {file_path: findPlanFile(request), content: 'Keep whole cents'}}),
		{tool: 'ExitPlanMode'},
		{text: 'I follow the plan.'},
	);
	await claude.say('/plan Plan the tax');
	await claude.sees('Would you like to proceed?');
	await claude.pressUntil('Enter', /I follow the plan/);

	await claude.say('/compact keep the rules');
	await claude.sees('Compacted');

	const projects = join(app.env.HOME, '.claude/projects');
	const name = readdirSync(projects, {recursive: true}).find(each => each.endsWith('.jsonl'));
	const transcript = join(projects, name);
	await eventually(() => app.read(transcript).includes('Compacted (ctrl'));
	const {document} = await app.json('handoff', 'draft', '--transcript', transcript);
	const [words] = document.slice(document.indexOf('### From the user')).split(/\n#+ /);
	expect(words.match(/^(Turn|>) .*/gm)).toEqual([
		...['Turn 1:', '> Add refunds'],
		...['Turn 1, typed during the turn:', '> Never use floats'],
		...['Turn 1, with a refusal (Bash: git commit -am refunds):', '> Not before review'],
		...['Turn 1, an answer (Which rounding?):', '> Half up'],
		...['Turn 2, a slash command:', '> /ship when a <b'],
		...['Turn 3, a slash command:', '> /plan Plan the tax'],
		...['Turn 3, a plan that the user approved:', '> Keep whole cents'],
		...['Turn 3, a slash command:', '> /compact keep the rules'],
	]);
});
