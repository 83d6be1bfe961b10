import {type Command, Option} from 'commander';
import {armAutoclear, findSaver, waitForAutoclear} from '../features/autoclear/clear.js';
import {type AutoclearStatus, readAutoclearStatus, requireOptIn, turnOff, turnOn} from '../features/autoclear/setup.js';
import {type TerminalName, terminalNames} from '../features/autoclear/terminals.js';
import {armTest, testInFolder, testInSession} from '../features/autoclear/test.js';
import {lookUpLive} from '../features/sessions/look-up.js';
import {readSession} from '../model/find.js';
import {openProject, type Project} from '../store/project.js';
import {settleRuns} from '../tracker/runs.js';
import {callingSession} from '../tracker/who-is-calling.js';
import {addressed} from './shared/asker.js';
import {print} from './shared/output.js';

/** From a session's shell tool, the folder is the session's, wherever its shell has gone. */
const currentFolder = (project: Project) => callingSession(project)?.cwd ?? process.cwd();

function describeState({on, active, terminal}: AutoclearStatus): string {
	if (active) return `active, for ${terminal}`;
	return on ? `on for ${terminal}, and not active until \`forkline autoclear test\` has passed` : 'off';
}

function printStatus(project: Project, folder: string, warnings: string[] = []) {
	const status = readAutoclearStatus(project, folder);
	const {test, last} = status;
	return print({autoclear: status, warnings}, () => [
		`Auto-clear in ${folder} is ${describeState(status)}`,
		...(test ? [`Last test: ${test.detail}`] : []),
		...(last ? [`Last try, in ${readSession(project, last.session).name}: ${last.outcome}`] : []),
		...warnings.map(warning => `Warning: ${warning}`),
	]);
}

async function on(choice: {terminal?: TerminalName; templateFile?: string}): Promise<void> {
	const project = openProject();
	const folder = currentFolder(project);
	const {warnings} = await turnOn(project, folder, choice);
	await printStatus(project, folder, warnings);
}

function off() {
	const project = openProject();
	const folder = currentFolder(project);
	turnOff(folder);
	return printStatus(project, folder);
}

function status() {
	const project = openProject();
	return printStatus(project, currentFolder(project));
}

async function test(query?: string): Promise<void> {
	const project = openProject();
	await settleRuns(project);
	const calling = callingSession(project);
	const session = query === undefined ? calling : await lookUpLive(project, query);
	const optIn = requireOptIn(session?.cwd ?? process.cwd());
	if (session && session.id === calling?.id) {
		armTest(project, session);
		const text = 'The marker will be typed when this turn ends. `forkline autoclear status` then has the result.';
		return print({armed: true}, text);
	}
	await (session ? testInSession(project, session) : testInFolder(project, optIn));
	return printStatus(project, optIn.folder);
}

async function now(query?: string): Promise<void> {
	const project = openProject();
	const calling = callingSession(project);
	const named = query === undefined ? calling : await lookUpLive(project, query);
	const saver = await armAutoclear(project, named ?? findSaver(project, process.cwd()));
	if (saver.id === calling?.id) {
		const text = 'End your turn now. Forkline will then type /clear, and go on from the note.';
		return print({session: saver.id, cleared: false}, text);
	}
	await waitForAutoclear(project, saver.id);
	return print({session: saver.id, cleared: true}, `Cleared ${addressed(saver.name)}; it goes on from the note.`);
}

export function define(command: Command): void {
	const terminalHelp = `one of ${terminalNames.join(', ')} (default: detected)`;
	command.description('let a session clear itself after it has saved a note, and go on from the note');
	command
		.command('on')
		.description('opt in for this folder')
		.addOption(new Option('--terminal <name>', terminalHelp).choices(terminalNames))
		.option('--template-file <file>', 'your own commands for typing')
		.action(on);
	command.command('off').description('opt out').action(off);
	command
		.command('test')
		.description('type a marker and see it arrive; this makes auto-clear active')
		.argument('[session]', 'default: this terminal')
		.action(test);
	command.command('status').description('show whether it is active, and what came of the last try').action(status);
	command
		.command('now')
		.description("type /clear once the saver's turn has ended")
		.argument('[session]', 'default: the calling session')
		.action(now);
}
