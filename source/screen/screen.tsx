import chalk from 'chalk';
import {render} from 'ink';
import {pause} from '../system/wait.js';
import {App} from './components/app.js';
import {applyTheme, type Theme} from './components/theme.js';
import {type NotifySetting, startAnnouncing} from './effects/announce.js';
import {perform} from './effects/perform.js';
import {performInRemoteTerminal} from './effects/remote-terminal.js';
import {followChoices} from './followers/choices.js';
import {followFiles} from './followers/files.js';
import type {Screen} from './followers/follower.js';
import {followSelection} from './followers/preview.js';
import {followProjects, type ProjectSources, projectTitle} from './followers/projects.js';
import {followReading} from './followers/reading.js';
import {followRequest} from './followers/request.js';
import {followPullRequest} from './followers/worktree.js';
import {buildKeymap, type KeysSetting, keyFor} from './keys/keymap.js';
import type {ProjectApi} from './project/api.js';
import {applyKey, applyPatch, initialState, type Step} from './reduce.js';
import {failureNotice} from './state/dialogs.js';
import type {Intent} from './state/intent.js';
import {findIntentMachine, waitFor} from './state/machines.js';
import {actsOnRow, hasRowChanged, reactionTime, rowChangedNotice} from './state/stale.js';
import {browse, type Mode, type Notice, type ScreenState, type StatePatch} from './state/state.js';
import {terminalSize} from './terminal/canvas.js';
import type {Key} from './terminal/key-parser.js';
import {takeTerminal} from './terminal/terminal.js';

/** Enough for a machine that answers, in milliseconds. One that does not must not keep the user from leaving. */
const longestRemoteWait = 1000;

/** Nothing is lost if one of these is cut short. */
const onlyLook: Intent['type'][] = ['attach', 'shell', 'diff', 'show-request', 'list-prunable', 'copy-first-line'];

/** The intents that are being carried out, each with the other machine that it waits for. */
function trackIntents() {
	const running = new Map<Promise<void>, string | undefined>();
	const listWork = (isRemote: boolean) =>
		[...running].flatMap(([work, remote]) => (Boolean(remote) === isRemote ? [work] : []));

	return {
		isIdle: () => running.size === 0,

		add(intent: Intent, machine: string | undefined, work: Promise<void>): void {
			if (machine && onlyLook.includes(intent.type)) return;
			running.set(work, machine);
			void work.finally(() => running.delete(work));
		},

		/** Waits for those that run now. Returns the machines that have not answered in time. */
		async finish(): Promise<string[]> {
			const [own, remote] = [listWork(false), listWork(true)];
			await Promise.all([...own, Promise.race([Promise.all(remote), pause(longestRemoteWait)])]);
			return [...new Set(remote.flatMap(work => running.get(work) ?? []))];
		},
	};
}

type ScreenSettings = {
	keys: KeysSetting;
	theme: Theme;
	notify: NotifySetting;
	mouse: boolean;
	ascii: boolean;
	hideEnded: boolean;
	/** It was opened outside any project. */
	isAtHome?: boolean;
	offersSetup?: boolean;
	onKey?: () => void;
};

/** Shows how a slow step stands, such as a new worktree's set-up, above the footer. */
function showProgress({getState, update}: Screen): (text: string) => void {
	let shown: Notice | undefined;
	return text => {
		const {notice} = getState();
		const isOwn = notice !== undefined && notice === shown;
		if (text === '') {
			shown = undefined;
			if (isOwn) update({notice: undefined});
			return;
		}
		// The first report replaces the form's own notice. From then on, the outcome of another action comes first.
		const mayReplace = notice === undefined || isOwn || (!shown && !notice.failed);
		if (!mayReplace || notice?.text === text) return;
		shown = {text};
		update({notice: shown});
	};
}

/** Wires the terminal, the reducer and the projects together, and runs until the user quits. */
export async function showScreen({settings, ...sources}: ProjectSources & {settings: ScreenSettings}): Promise<void> {
	const overview = await sources.project.overview({recentOnly: true});
	let state = initialState({
		title: projectTitle(sources.project, overview),
		size: terminalSize(),
		now: Date.now(),
		overview,
		view: settings.isAtHome ? 'projects' : 'sessions',
		offersSetup: settings.offersSetup,
		keymap: buildKeymap(settings.keys),
		filter: {hideEnded: settings.hideEnded},
	});
	let isDrawDue = false;
	let isQuitting = false;
	let rowChangedAt = Number.NEGATIVE_INFINITY;
	const runningIntents = trackIntents();
	// Ink turns styles off where it suspects CI, and the caret is drawn with one.
	chalk.level ||= 1;
	applyTheme(settings.theme);

	const terminal = takeTerminal({
		onKey,
		onResize: size => update({size}),
		isTyping: () => state.mode.kind === 'form' || 'field' in state.mode,
		mouse: settings.mouse,
		ascii: settings.ascii,
	});
	// In debug mode Ink writes each whole frame and moves no cursor, which leaves the painting to the canvas.
	const ink = render(<App state={state} />, {
		stdout: terminal.output,
		debug: true,
		patchConsole: false,
		exitOnCtrlC: false,
	});

	const announcer = startAnnouncing(settings.notify, terminal);
	announcer.tell(state);
	const getState = () => state;
	const projects = followProjects(sources, {getState, update});
	const selection = followSelection({getState, findApi: projects.findApi, onPreview: preview => update({preview})});

	const screen = {getState, update, findApi: projects.findApi};
	const followers = [followReading, followPullRequest, followRequest, followChoices, followFiles].map(follow =>
		follow(screen),
	);

	function update(patch: StatePatch): void {
		const before = state;
		takeStep(applyPatch(state, patch));
		// A change that the user has just asked for is no surprise.
		if (runningIntents.isIdle() && hasRowChanged(before, state)) onRowChanged();
	}

	function onRowChanged(): void {
		rowChangedAt = performance.now();
		if (state.mode.kind === 'menu') update({mode: browse, notice: rowChangedNotice});
	}

	function onKey(key: Key): void {
		selection.noteKey();
		settings.onKey?.();
		const step = applyKey(state, key);
		const isTooSoon = performance.now() - rowChangedAt < reactionTime;
		if (isTooSoon && actsOnRow(step.intent)) update({mode: browse, notice: rowChangedNotice});
		else takeStep(step);
	}

	/** A dialog that no key opened is drawn at once, and takes only the keys that follow. */
	function showOutcome(patch: StatePatch): void {
		const isQuestion = ['menu', 'form', 'request'].includes(patch.mode?.kind ?? '');
		const isInDialog = state.mode.kind !== 'browse' && state.mode.kind !== 'preview';
		const isDiff = (mode?: Mode) => mode?.kind === 'reader' && mode.review !== undefined;
		if (patch.mode && isInDialog && !(isDiff(patch.mode) && isDiff(state.mode))) {
			update({...patch, mode: state.mode, notice: {text: 'Another dialog was open, so nothing was done'}});
			return;
		}
		update(patch);
		if (!isQuestion) return;
		terminal.dropKeysAtNextFrame();
		ink.rerender(<App state={state} />);
	}

	function takeStep({state: after, intent}: Step): void {
		const before = state;
		state = after;
		if (intent) begin(intent, before);
		if (after.view === 'projects' && before.view !== 'projects') projects.onProjectsViewOpened();
		if (before.overview !== after.overview || before.elsewhere !== after.elsewhere) announcer.tell(after);
		drawSoon();
	}

	function begin(intent: Intent, askedIn: ScreenState): void {
		const machine = findIntentMachine(intent, askedIn);
		const waiting = machine ? waitFor(machine, intent, state) : {};
		state = {...state, ...waiting};
		// Keys that follow an attach are left in the terminal, for the session.
		if (intent.type === 'attach' && !machine) terminal.keyboard.hold();
		runningIntents.add(intent, machine, carryOut(intent, askedIn, waiting));
	}

	/** Keys that arrive together are drawn in one frame. */
	function drawSoon(): void {
		if (isDrawDue) return;
		isDrawDue = true;
		setImmediate(() => {
			isDrawDue = false;
			ink.rerender(<App state={state} />);
			selection.restartIfChanged();
			for (const onFrame of followers) onFrame();
		});
	}

	/** A key typed just before `q` must still have its effect. A second `q` does not wait, as for a long set-up. */
	async function finishRunningIntents(): Promise<void> {
		if (isQuitting || runningIntents.isIdle()) return;
		isQuitting = true;
		const finishing = runningIntents.finish();
		update({notice: {text: `Finishing what you began. Press ${keyFor(state, 'quit')} again to cut it short`}});
		for (const machine of await finishing) {
			const warning = `${machine} had not answered, so what came of your last action there is unknown.\n`;
			// The terminal is given back first.
			process.on('exit', () => process.stderr.write(warning));
		}
	}

	async function carryOut(intent: Intent, askedIn: ScreenState, {mode, notice: wait}: StatePatch): Promise<void> {
		const endWait = () => wait !== undefined && state.notice === wait && {notice: undefined};
		try {
			if (intent.type === 'quit') await finishRunningIntents();
			if (intent.type === 'switch-project') update(await projects.switchTo(askedIn, intent.project));
			const found = projects.findApi(askedIn);
			const onProgress = showProgress(screen);
			const api: ProjectApi = {
				...found,
				call: (name, input, options) => found.call(name, input, {onProgress, ...options}),
			};
			const outcome =
				mode?.kind === 'reaching'
					? await performInRemoteTerminal(api, terminal, intent, screen, mode)
					: await perform(api, terminal, intent, projects.listApis(askedIn));
			if (intent.type === 'attach') announcer.skipThePast();
			const changes = await projects.readChanges();
			showOutcome({...endWait(), ...changes, ...outcome});
			if (intent.type === 'publishBranch' && intent.agreed) update({pushedAt: Date.now()});
			if (intent.type === 'attach' || intent.type === 'land-worktree') selection.restart();
		} catch (error) {
			const notice = failureNotice(error);
			// A refused form opens again, so that what was typed into it is not lost.
			if (askedIn.mode.kind === 'form' && state.mode.kind === 'browse')
				showOutcome({...endWait(), mode: {...askedIn.mode, error: notice}});
			else update({notice});
		}
	}

	selection.restartIfChanged();
	for (const onFrame of followers) onFrame();
	if (settings.isAtHome) projects.onProjectsViewOpened();
	// This settles only if drawing fails.
	await ink.waitUntilExit();
}
