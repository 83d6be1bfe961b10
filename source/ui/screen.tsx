import {basename} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import chalk from 'chalk';
import {render} from 'ink';
import {overviewOf} from '../actions/overview.js';
import {branchAt} from '../store/checkout.js';
import {openProject} from '../store/project.js';
import {readSettings} from '../store/settings.js';
import {minute} from '../text/time.js';
import {terminalSize} from './canvas.js';
import {App} from './components/app.js';
import {failureNotice} from './dialog-keys.js';
import {applyKey, applyMove, initialState, type Step} from './reduce.js';
import type {Intent, Mode, Move} from './state.js';
import {takeTerminal} from './terminal.js';
import {watchProject} from './watch.js';

/** Wires the terminal, the reducer, the actions and the store together, and runs until the user quits. */
export async function showScreen(): Promise<void> {
	const project = openProject();
	const cwd = process.cwd();
	readSettings();
	// Ink turns styles off where it suspects CI, and the caret is drawn with one.
	chalk.level ||= 1;
	const title = () => [basename(project.root), branchAt(cwd)].filter(Boolean).join(' · ');
	let state = initialState({title: title(), size: terminalSize(), now: Date.now(), overview: overviewOf(project)});
	let drawing = false;
	const running = new Set<Promise<void>>();

	const terminal = takeTerminal({
		onKey: key => take(applyKey(state, key)),
		onResize: size => move({size}),
		isTyping: () => state.mode.kind === 'form',
	});
	// In debug mode Ink writes each whole frame and moves no cursor, which leaves the painting to the canvas.
	const ink = render(<App state={state} />, {
		stdout: terminal.output,
		debug: true,
		patchConsole: false,
		exitOnCtrlC: false,
	});

	const move = (next: Move) => take(applyMove(state, next));

	function take(step: Step): void {
		const {mode} = state;
		state = step.state;
		if (step.intent?.type === 'attach') terminal.keyboard.hold();
		if (step.intent) {
			const work = carryOut(step.intent, mode).finally(() => running.delete(work));
			running.add(work);
		}
		if (drawing) return;
		drawing = true;
		setImmediate(() => {
			drawing = false;
			ink.rerender(<App state={state} />);
		});
	}

	async function carryOut(intent: Intent, from: Mode): Promise<void> {
		try {
			// A key typed just before `q` must still have its effect.
			if (intent.type === 'quit') await Promise.all(running);
			const {perform} = await import('./effects.js');
			const outcome = await perform(project, terminal, intent);
			move({...news(), ...outcome});
		} catch (error) {
			const notice = failureNotice(error);
			// What was typed into a form is not lost to a refusal.
			move(from.kind === 'form' && state.mode.kind === 'browse' ? {mode: {...from, error: notice}} : {notice});
		}
	}

	function news(): Move | undefined {
		const now = Date.now();
		const overview = overviewOf(project);
		if (!isDeepStrictEqual(overview, state.overview)) return {overview, now, title: title()};
		const ticking = overview.handoffs.some(handoff => handoff.scribe) || Math.abs(now - state.now) > minute / 2;
		return ticking || title() !== state.title ? {now, title: title()} : undefined;
	}

	watchProject(
		project,
		() => {
			const changes = news();
			if (changes) move(changes);
		},
		error => move({notice: failureNotice(error)}),
	);
}
