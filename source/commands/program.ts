import {Command, CommanderError} from 'commander';
import {version} from '../build.js';
import {usageError} from '../errors.js';
import {getAsker} from './shared/asker.js';
import {explainMisplaced, warnIfMisplaced} from './shared/misplaced.js';

/** The commands by name. Each is loaded when it is needed, and may ask for the program with all of them. */
export type CommandTable = Record<string, () => Promise<{define: Define}>>;

type Define = (command: Command, make: MakeProgram, run: RunProgram) => void;

export type MakeProgram = (named?: string) => Promise<Command>;

export type RunProgram = (args: string[]) => Promise<void>;

const unlisted = new Set(['complete', 'from-tmux', 'relay', 'serve', 'worker']);

/** These show nothing of a project, or look into its place themselves. */
const withoutProject = new Set([...unlisted, 'setup', 'mcp', 'config', 'doctor', 'completion']);

/** These change what the status line of an attached session should say, and no hook follows them. */
const silentChanges = new Set(['hide', 'rename']);

const tellAttached = async () => (await import('../features/attention/tell.js')).tellAttached();

/** These can start a session, themselves or for another machine. */
const starting = new Set(['new', 'fork', 'open', 'retry', 'resume', 'relay', 'serve']);

async function holdToCaller(): Promise<void> {
	const {readPowers} = await import('../model/sessions/powers.js');
	// The machine that a relayed command was typed on has said what its caller may do.
	if (getAsker() && readPowers()) return;
	await (await import('../features/sessions/caller-powers.js')).holdToCaller();
}

function addJsonFlag(command: Command): void {
	command.option('--json', 'print one JSON object');
	command.commands.forEach(addJsonFlag);
}

/** Loads the one command that is named; with none, all of them. */
export async function makeProgram(commands: CommandTable, named?: string): Promise<Command> {
	const program = new Command('forkline')
		.description(
			"Shows a project's Claude Code, Codex and Gemini sessions as a tree, and hands work from one to the next.\nWith no command, it opens the screen.",
		)
		.version(version)
		.enablePositionalOptions()
		.exitOverride()
		.configureOutput({outputError: () => undefined, writeErr: () => undefined});
	const all = Object.entries(commands);
	const wanted = all.filter(([name]) => name === named);
	for (const [name, load] of wanted.length > 0 ? wanted : all) {
		const command = program.command(name, {hidden: unlisted.has(name)});
		(await load()).define(
			command,
			other => makeProgram(commands, other),
			args => runProgram(commands, args),
		);
	}
	addJsonFlag(program);
	return program;
}

export async function runProgram(commands: CommandTable, given: string[]): Promise<void> {
	const args = given.every(argument => argument === '--json') ? ['list', ...given] : given;
	const named = args.find(argument => argument !== '--json');
	const program = await makeProgram(commands, named);
	const usesProject = named !== undefined && !withoutProject.has(named);
	if (usesProject) program.hook('preAction', warnIfMisplaced);
	if (named && starting.has(named)) program.hook('preAction', holdToCaller);
	if (named && silentChanges.has(named)) program.hook('postAction', tellAttached);
	try {
		await program.parseAsync(args, {from: 'user'});
	} catch (error) {
		if (!(error instanceof CommanderError)) throw usesProject ? explainMisplaced(error) : error;
		if (error.exitCode === 0) return;
		const help = `run \`forkline ${named && Object.hasOwn(commands, named) ? `${named} ` : ''}--help\``;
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
