import chalk from 'chalk';
import {render} from 'ink';
import {readOverview} from '../api/overview.js';
import {watchProject} from '../api/watch.js';
import {openProject} from '../store/project.js';
import {readSettings, wantsAscii} from '../store/settings.js';
import {refreshProjects} from '../tracker/projects.js';
import {App} from './components/app.js';
import {applyTheme} from './components/theme.js';
import {announcer, findChanges, mayHaveChanged, readTitle} from './effects/changes.js';
import {watchSelection} from './effects/selection.js';
import {failureNotice} from './keys/dialog-keys.js';
import {buildKeymap} from './keys/keymap.js';
import {applyKey, applyPatch, initialState, type Step} from './reduce.js';
import {type Intent, type ScreenState, type StatePatch, selectedRow} from './state/state.js';
import {terminalSize} from './terminal/canvas.js';
import {takeTerminal} from './terminal/terminal.js';

/** Wires the terminal, the reducer, the actions and the store together, and runs until the user quits. */
export async function showScreen(): Promise<void> {
	const settings = readSettings();
	let project = openProject();
	let state = initialState({
		title: readTitle(project),
		size: terminalSize(),
		now: Date.now(),
		overview: readOverview(project, {firstFrame: true}),
		keymap: buildKeymap(settings.keys),
		filter: {hideEnded: settings.hideEnded},
		agents: [...new Set(['claude', 'codex', 'gemini', ...Object.keys(settings.agents)])],
	});
	let drawing = false;
	const running = new Set<Promise<void>>();
	// Ink turns styles off where it suspects CI, and the caret is drawn with one.
	chalk.level ||= 1;
	applyTheme(settings.theme);

	const terminal = takeTerminal({
		onKey: key => take(applyKey(state, key)),
		onResize: size => move({size}),
		isTyping: () => state.mode.kind === 'form' || state.mode.kind === 'find',
		mouse: settings.mouse,
		ascii: wantsAscii(),
	});
	// In debug mode Ink writes each whole frame and moves no cursor, which leaves the painting to the canvas.
	const ink = render(<App state={state} />, {
		stdout: terminal.output,
		debug: true,
		patchConsole: false,
		exitOnCtrlC: false,
	});

	const move = (next: StatePatch) => take(applyPatch(state, next));
	const complain = (error: unknown) => move({notice: failureNotice(error)});
	const projectOf = (at: ScreenState) => selectedRow(at)?.project ?? project;
	const announce = announcer(state, settings.notify);
	const followSelection = watchSelection(
		() => ({state, project: projectOf(state)}),
		glance => move({glance}),
	);

	function take(step: Step): void {
		const before = state;
		state = step.state;
		if (step.intent?.type === 'attach') terminal.keyboard.hold();
		if (step.intent) {
			const work = carryOut(step.intent, before).finally(() => running.delete(work));
			running.add(work);
		}
		if (state.view === 'projects' && before.view !== 'projects') look();
		if (drawing) return;
		drawing = true;
		setImmediate(() => {
			drawing = false;
			ink.rerender(<App state={state} />);
			followSelection();
		});
	}

	async function carryOut(intent: Intent, from: ScreenState): Promise<void> {
		try {
			// A key typed just before `q` must still have its effect.
			if (intent.type === 'quit') await Promise.all(running);
			if (intent.type === 'switch-project') {
				process.chdir(projectOf(from).root);
				unwatch();
				project = projectOf(from);
				unwatch = watch();
			}
			const cwd = projectOf(from).root === project.root ? process.cwd() : projectOf(from).root;
			const {perform} = await import('./effects/perform.js');
			const outcome = await perform({project: projectOf(from), cwd, terminal}, intent);
			move({...findChanges(state, project), ...outcome});
			if (intent.type === 'attach') followSelection(true);
		} catch (error) {
			// What was typed into a form is not lost to a refusal.
			if (from.mode.kind === 'form' && state.mode.kind === 'browse')
				move({mode: {...from.mode, error: failureNotice(error)}});
			else complain(error);
		}
	}

	function look(): void {
		const news = findChanges(state, project);
		if (news) move(news);
		announce(state);
	}

	const watch = () =>
		watchProject(project, {
			isDue: () => mayHaveChanged(state, project),
			isCalm: () => state.overview.sessions.every(({status}) => status === 'idle' || status === 'ended'),
			onChange: look,
			onError: complain,
			onTick: async () => state.view === 'projects' && refreshProjects(),
			onNotice: notice => move({notice}),
		});
	let unwatch = watch();
	followSelection();
	// This settles only if drawing fails.
	await ink.waitUntilExit();
}
