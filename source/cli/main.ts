import {usageError} from '../errors.js';
import {isOutsideProjects, takeSetupOffer} from '../features/overview/first-view.js';
import {noteKey} from '../model/sessions/presence.js';
import {openProject} from '../store/project.js';
import {readSettings, wantsAscii} from '../store/settings.js';
import {startWorker} from '../store/workers.js';
import {printError} from './output.js';
import {start} from './start.js';

const canShowScreen = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';

async function runScreen(): Promise<void> {
	// The layout engine is compiled while the screen's own code loads.
	const loading = (await import('../screen/terminal/yoga.js')).loadLayoutEngine();
	const {showScreen} = await import('../screen/screen.js');
	const {listProjectApis, openProjectApi} = await import('../screen/project/open.js');
	await (await import('../features/project/misplaced.js')).joinSplitStores();
	await loading;
	const {keys, theme, mouse, notify, hideEnded, notifyCommand} = readSettings();
	const project = openProject();
	const opening = {isAtHome: isOutsideProjects(project), offersSetup: takeSetupOffer()};
	const onKey = notifyCommand.length > 0 ? noteKey : undefined;
	await showScreen({
		project: openProjectApi(project, process.cwd()),
		listProjects: listProjectApis,
		findMoreProjects: () => startWorker(project, {job: 'projects'}),
		watchOthers: async (...given) => (await import('../screen/project/other-projects.js')).watchOtherProjects(...given),
		settings: {keys, theme, mouse, notify, hideEnded, ascii: wantsAscii(), ...opening, onKey},
	});
}

/** What the key and the status line of an attached session run. */
async function answerTmux([action, socket = '', client]: string[]): Promise<void> {
	if (action === 'next') return (await import('../features/attention/next.js')).goToNext(socket, client);
	if (action === 'look') return (await import('../features/attention/tell.js')).tellAttached();
	throw usageError(`tmux asked for "${action}"`, 'attach again, which makes its keys anew');
}

/** Programs run these, not users, so they have no flags to parse. */
const entries: Record<string, (args: string[]) => Promise<unknown>> = {
	mcp: async () => (await import('../mcp/server.js')).serveTools(),
	serve: async ([ticket]) => (await import('./serve.js')).serve(ticket),
	worker: async ([order = '']) => (await import('./worker.js')).runWorker(order),
	complete: async words => (await import('./complete.js')).complete(words[0] === '--' ? words.slice(1) : words),
	'from-tmux': answerTmux,
	'follow-machines': async () => (await import('../screen/project/link-process.js')).holdLinks(),
};

async function run(args: string[]): Promise<unknown> {
	if (args.length === 0 && canShowScreen()) {
		return runScreen().catch(error => {
			// The screen's own exit handler was added first, so the terminal is back before this is printed.
			process.on('exit', () => printError(error));
			process.exit(1);
		});
	}
	const [name = '', ...rest] = args[0] === '--json' ? args.slice(1) : args;
	const entry = Object.hasOwn(entries, name) && !['-h', '--help'].includes(rest[0] ?? '') && entries[name];
	if (entry) return entry(rest);
	await (await import('./program.js')).runProgram(await import('../operations.js'), args);
}

export const main = (args: string[]) => start(() => run(args));
