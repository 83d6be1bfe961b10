// The tables in these pages are made from the code. `npm test -- docs -u` writes them anew.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {customAgent} from '../source/agents/custom.js';
import {builtInAgents} from '../source/agents/registry.js';
import {makeProgram} from '../source/cli/program.js';
import * as commands from '../source/operations.js';
import {dialogGroups, listGroups} from '../source/screen/keys/table.js';
import {settingRules} from '../source/store/settings.js';
import {checkout} from './support/world.js';

const code = text => `\`${text}\``;
const table = (head, rows) =>
	[head, head.map(() => '---'), ...rows]
		.map(row => `| ${row.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`)
		.join('\n');

function holdsTable(page, text) {
	const path = join(checkout, 'docs/reference', page);
	const [before, , after] = readFileSync(path, 'utf8').split(/<!-- (?:end )?generated -->/);
	return expect(`${before}<!-- generated -->\n${text}\n<!-- end generated -->${after}`).toMatchFileSnapshot(path);
}

function commandRows(parent, path = []) {
	return parent
		.createHelp()
		.visibleCommands(parent)
		.filter(command => command.name() !== 'help')
		.flatMap(command => {
			const name = [...path, command.name()];
			if (command.commands.length > 0) return commandRows(command, name);
			const usage = [...name, command.usage().replace('[options]', '').trim()].join(' ').trim();
			const options = command.options
				.filter(({long}) => long !== '--json')
				.map(option => `${code(option.flags)} ${option.description}`);
			return [[code(usage), command.description(), options.join('<br>')]];
		});
}

test('commands.md lists every command and flag', async () => {
	await holdsTable('commands.md', table(['Command', 'Does', 'Flags'], commandRows(await makeProgram(commands))));
});

test('keys.md lists every key', async () => {
	const dialogRow = ({keys, help}) => [keys.map(code).join(' '), help];
	const listRow = binding => [
		...dialogRow(binding),
		code(binding.name),
		binding.command?.split(', ').map(code).join(', ') ?? '',
	];
	const section = (head, makeRow) => group => `### ${group.title}\n\n${table(head, group.bindings.map(makeRow))}`;
	const parts = [
		'## Keys in the lists',
		...listGroups.map(section(['Keys', 'Does', 'Action', 'Command'], listRow)),
		'## Keys in dialogs',
		...dialogGroups.map(section(['Keys', 'Does'], dialogRow)),
	];
	await holdsTable('keys.md', parts.join('\n\n'));
});

test('settings.md lists every setting', async () => {
	const rows = Object.entries(settingRules).map(([name, {fallback, expects}]) => [
		code(name),
		code(JSON.stringify(fallback)),
		expects,
	]);
	await holdsTable('settings.md', table(['Setting', 'Default', 'Value'], rows));
});

const yesOr = (part, otherwise = 'No') => (part ? 'Yes' : otherwise);

/** An agent with a `setup` flag of its own has hooks only once that has run. */
const byHooks = ({name, reportsStatus, setupHelp}, otherwise) =>
	reportsStatus && setupHelp ? `After ${code(`setup --${name}`)}` : yesOr(reportsStatus, otherwise);

function describeMessages({doorbell, queue, takesMessagesAtTurnEnd}) {
	if (queue) return 'Yes, by its own queue';
	return takesMessagesAtTurnEnd ? 'Only while it works' : yesOr(doorbell);
}

const abilities = {
	'Show its status': agent => byHooks(agent, 'Only that it runs'),
	'Get a receipt for a handoff, and tell the receiver the verdict': agent => byHooks(agent),
	'Send it messages': describeMessages,
	'Resume a session': ({resumes}) => yesOr(resumes),
	'Read and search its conversations, past ones too': ({transcripts}) => yesOr(transcripts),
	'Fork from it with a scribe': ({scribe}) => yesOr(scribe, `No: use ${code('--no-model')}`),
	'Show a live session that you started yourself': ({processes}) => yesOr(processes),
	'Answer its dialogs without attaching': ({requests}) => yesOr(requests),
	'Keep a session on its account': ({accounts}) => yesOr(accounts),
	"Give it Forkline's tools, and auto-clear": ({hasTools}) => yesOr(hasTools),
	'Run it without tmux': ({host}) => yesOr(host),
};

test('agents.md lists what each agent can do', async () => {
	const agents = [...builtInAgents, customAgent('Your own')];
	const rows = Object.entries(abilities).map(([ability, describe]) => [ability, ...agents.map(describe)]);
	await holdsTable('agents.md', table(['Forkline can', ...agents.map(({title}) => title)], rows));
});
