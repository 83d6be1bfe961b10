// Makes the command line, and its help, from the table of operations.

import {Argument, Command, CommanderError, Option} from 'commander';
import {version} from '../build.js';
import {usageError} from '../errors.js';
import {type Field, listFields, type Operation} from '../operation.js';
import {runCommand} from './shell.js';

/** The commands under their headings, and what each group of commands stands for. */
export type CommandTable = {
	commands: Record<string, Record<string, () => Promise<Operation>>>;
	commandGroups: Record<string, string>;
};

/** What each flag and argument was made from. */
export const fieldOf = new WeakMap<Option | Argument, Field>();

function addArgument(command: Command, facts: Field, syntax: string): (values: unknown[]) => unknown {
	const made = new Argument(syntax, facts.help);
	if (facts.choices) made.choices(facts.choices);
	const index = command.registeredArguments.length;
	fieldOf.set(made, facts);
	command.addArgument(made);
	return values => values[index];
}

function addOption(command: Command, key: string, facts: Field, syntax: string): () => unknown {
	const made = new Option(syntax, facts.help);
	// `--no-open` turns `open` off. `--no-model` turns `noModel` on, and has nothing to do with `--model`.
	made.negate &&= made.attributeName() === key;
	if (facts.choices) made.choices(facts.choices);
	if (facts.parse) made.argParser<unknown>((text, earlier) => facts.parse?.(text, earlier as never));
	if (facts.conflicts) made.conflicts(facts.conflicts);
	fieldOf.set(made, facts);
	command.addOption(made);
	return () => command.getOptionValue(made.attributeName());
}

function define(command: Command, declared: Operation): void {
	const readers = listFields(declared).flatMap(({key, syntax, ...facts}) => {
		if (!syntax) return [];
		return {
			key,
			read: syntax.startsWith('-') ? addOption(command, key, facts, syntax) : addArgument(command, facts, syntax),
		};
	});
	command.description(declared.summary).action(() => {
		const values = readers.map(({key, read}) => [key, read(command.processedArgs)]);
		return runCommand(declared, Object.fromEntries(values.filter(([, value]) => value !== undefined)));
	});
}

function addJsonFlag(command: Command): void {
	command.option('--json', 'print one JSON object');
	command.commands.forEach(addJsonFlag);
}

/** Loads the one command that the words start with, or else the group, or else all. */
export async function makeProgram({commands, commandGroups}: CommandTable, words: string[] = []): Promise<Command> {
	const program = new Command('forkline')
		.description(
			"Shows a project's Claude Code, Codex and Gemini sessions as a tree, and hands work from one to the next.\nWith no command, it opens the screen.",
		)
		.version(version)
		.enablePositionalOptions()
		.exitOverride()
		.configureHelp({subcommandTerm: command => `${command.name()} ${command.usage().replace('[options]', '').trim()}`})
		.configureOutput({outputError: () => undefined, writeErr: () => undefined});
	const all = Object.entries(commands).flatMap(([heading, section]) =>
		Object.entries(section).map(([name, load]) => ({heading: `${heading}:`, path: name.split(' '), load})),
	);
	const inGroup = all.filter(({path}) => path[0] === words[0]);
	const exact = inGroup.filter(({path}) => path[1] === words[1]);
	const wanted = [exact, inGroup].find(found => found.length > 0) ?? all;
	for (const {heading, path, load} of wanted) {
		const [first = '', second] = path;
		const top = program.commands.find(each => each.name() === first) ?? program.command(first).helpGroup(heading);
		if (second) top.description(commandGroups[first] ?? '');
		define(second ? top.command(second, {isDefault: second === 'list'}) : top, await load());
	}
	if (wanted === all) {
		// main.ts starts the server itself.
		program.commandsGroup('Set-up:').helpCommand(true);
		program.command('mcp').description('serve the MCP tools on standard input and output; the plugin runs this');
	}
	addJsonFlag(program);
	return program;
}

export async function runProgram(table: CommandTable, given: string[]): Promise<void> {
	const args = given.every(word => word === '--json') ? ['list', ...given] : given;
	const words = args.filter(word => word !== '--json');
	const program = await makeProgram(table, words);
	try {
		await program.parseAsync(args, {from: 'user'});
	} catch (error) {
		if (!(error instanceof CommanderError)) throw error;
		if (error.exitCode === 0) return;
		const isKnown = program.commands.some(each => each.name() === words[0]);
		const help = `run \`forkline ${isKnown ? `${words[0]} ` : ''}--help\``;
		// An option that is misspelt is quoted with its value, which may be secret.
		const said = error.message.replace(/^(error: unknown option '--?[\w-]+)=.*'/s, "$1'");
		const cause =
			error.code === 'commander.help' ? 'a command is missing' : said.replace(/^error: /, '').replace('\n', ' ');
		throw usageError(
			cause,
			error.code === 'commander.unknownOption' ? `${help}; text that starts with a dash goes after \`--\`` : help,
		);
	}
}
