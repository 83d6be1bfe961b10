import {type Command, Option} from 'commander';
import {ForklineError} from '../errors.js';
import {armAutoclear, awaitAutoclear, findSaver} from '../features/autoclear/clear.js';
import {isActive, readOptIn} from '../features/autoclear/opt-in.js';
import {
	optInToTest,
	sessionsIn,
	testInSession,
	testInThisTerminal,
	turnOff,
	turnOn,
} from '../features/autoclear/setup.js';
import {missingVariable} from '../features/autoclear/terminal-driver.js';
import {type TerminalName, terminalNames} from '../features/autoclear/terminals.js';
import {callingSession, lookUpLive} from '../features/sessions/look-up.js';
import {readJournal} from '../model/journal.js';
import {startWorker} from '../store/jobs.js';
import {openProject, type Project} from '../store/project.js';
import {terminalVariables} from '../system/terminal-variables.js';
import {settleRuns} from '../tracker/runs.js';
import {print} from './shared/output.js';

/** From a session's Bash tool, the folder is the session's, wherever its shell has gone. */
const folderOf = (project: Project) => callingSession(project)?.cwd ?? process.cwd();

function printStatus(project: Project, folder = folderOf(project), warnings: string[] = []) {
	const optIn = readOptIn(folder);
	const {on = false, terminal = null, test = null} = optIn ?? {};
	const active = isActive(optIn);
	const last = Object.values(readJournal(project).sessions).findLast(({cwd, autoclear}) => cwd === folder && autoclear);
	const outcome = last ? {session: last.id, outcome: last.autoclear?.outcome ?? 'waiting for the turn to end'} : null;
	return print({autoclear: {folder, on, active, terminal, test, last: outcome}, warnings}, () => [
		`Auto-clear in ${folder} is ${active ? `active, for ${terminal}` : on ? `on for ${terminal}, and not active until \`forkline autoclear test\` has passed` : 'off'}`,
		...(test ? [`Last test: ${test.detail}`] : []),
		...(last ? [`Last try, in ${last.name}: ${outcome?.outcome}`] : []),
		...warnings.map(warning => `Warning: ${warning}`),
	]);
}

async function test(query?: string): Promise<void> {
	const project = openProject();
	await settleRuns(project);
	const calling = callingSession(project);
	const named = query === undefined ? calling : await lookUpLive(project, query);
	const optIn = optInToTest(named?.cwd ?? process.cwd());
	if (calling && named?.id === calling.id) {
		startWorker(project, {job: 'autoclear-test', session: calling.id, askedAt: Date.now()});
		return print(
			{armed: true},
			'The marker will be typed when this turn ends. `forkline autoclear status` then has the result.',
		);
	}
	const here = !named && process.stdin.isTTY && !missingVariable(optIn.template, terminalVariables());
	const [session, ...others] = named ? [named] : sessionsIn(project, optIn.folder);
	if (!here && others.length > 0)
		throw new ForklineError('ambiguous', 'several sessions run in this folder', 'name the one to test in');
	await (here || !session ? testInThisTerminal(optIn) : testInSession(project, session));
	return printStatus(project, optIn.folder);
}

async function now(query?: string): Promise<void> {
	const project = openProject();
	const calling = callingSession(project);
	const saver = await armAutoclear(
		project,
		query === undefined ? (calling ?? findSaver(project, process.cwd())) : await lookUpLive(project, query),
	);
	if (saver.id === calling?.id)
		return print(
			{session: saver.id, cleared: false},
			'End your turn now. Forkline will then type /clear, and go on from the note.',
		);
	await awaitAutoclear(project, saver.id);
	return print({session: saver.id, cleared: true}, `Cleared ${saver.name}; it goes on from the note.`);
}

export function define(command: Command): void {
	command.description('let a session clear itself after a handover, and go on from the note');
	command
		.command('on')
		.description('opt in for this folder')
		.addOption(
			new Option('--terminal <name>', `one of ${terminalNames.join(', ')} (default: detected)`).choices(terminalNames),
		)
		.option('--template-file <file>', 'your own commands for typing')
		.action(async (choice: {terminal?: TerminalName; templateFile?: string}) => {
			const project = openProject();
			const {optIn, warnings} = await turnOn(project, folderOf(project), choice);
			return printStatus(project, optIn.folder, warnings);
		});
	command
		.command('off')
		.description('opt out')
		.action(() => {
			const project = openProject();
			turnOff(folderOf(project));
			return printStatus(project);
		});
	command
		.command('test')
		.description('type a marker and see it arrive; this makes auto-clear active')
		.argument('[session]', 'default: this terminal')
		.action(test);
	command
		.command('status')
		.description('show whether it is active, and what came of the last try')
		.action(() => printStatus(openProject()));
	command
		.command('now')
		.description("type /clear once the saver's turn has ended")
		.argument('[session]', 'default: the calling session')
		.action(now);
}
