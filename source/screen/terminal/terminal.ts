import {attempt} from '../../system/files.js';
import {type LendTerminal, runInForeground} from '../../system/foreground.js';
import {dropTypedKeys} from '../../system/typed-ahead.js';
import {type CanvasOptions, openCanvas, terminalSize} from './canvas.js';
import type {Key} from './key-parser.js';
import {openKeyboard} from './keyboard.js';

type Options = CanvasOptions & {
	onKey: (key: Key) => void;
	onResize: (size: ReturnType<typeof terminalSize>) => void;
};

const exitCodes = {SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143};

/** Takes the terminal for the screen, and gives it back as it was on every way out. */
export function takeTerminal({onKey, onResize, ...options}: Options) {
	const canvas = openCanvas(options);
	const keyboard = openKeyboard(onKey, () => process.exit(exitCodes.SIGHUP));
	let lent = false;

	function leave(): void {
		attempt(canvas.leave);
		keyboard.setRaw(false);
	}

	function enter(): void {
		// Raw mode is set anew, since Node skips a mode that it believes is set, and a child may have changed it.
		keyboard.setRaw(false);
		keyboard.setRaw(true);
		canvas.enter();
		// The terminal tells only its foreground process of a resize, so one may have been missed.
		process.kill(process.pid, 'SIGWINCH');
	}

	/** The child runs with this event loop stopped, so nothing here can read a key that is meant for it. */
	function lend(raw: boolean): LendTerminal {
		return async command => {
			keyboard.hold();
			canvas.leave();
			keyboard.setRaw(raw);
			lent = true;
			try {
				return runInForeground(command);
			} finally {
				// A ctrl+c that was meant for the child is delivered here on a later turn of the loop.
				setImmediate(() => setImmediate(() => (lent = false)));
				enter();
				keyboard.release();
			}
		};
	}

	process.on('exit', leave);
	process.prependListener('uncaughtExceptionMonitor', leave);
	for (const [name, code] of Object.entries(exitCodes)) {
		const comesFromKey = name === 'SIGINT' || name === 'SIGQUIT';
		process.on(name, () => {
			const wasForChild = lent && comesFromKey;
			if (!wasForChild) process.exit(code);
		});
	}
	process.on('SIGCONT', enter);
	process.stdout.on('resize', () => {
		onResize(terminalSize());
		canvas.repaint();
	});
	canvas.enter();

	return {
		output: canvas.stream,
		keyboard,
		leave,
		setTitle: canvas.setTitle,
		/** Keys that still wait when the next frame appears were typed without seeing it. */
		dropKeysAtNextFrame: () => canvas.beforeNextPaint(dropTypedKeys),
		/** The terminal stays raw, so that keys typed ahead reach the session as they were typed. */
		lendToSession: lend(true),
		lendToEditor: lend(false),
		suspend() {
			leave();
			process.kill(0, 'SIGTSTP');
			// With no shell to return to, the signal is ignored and no SIGCONT follows.
			enter();
		},
	};
}

export type Terminal = ReturnType<typeof takeTerminal>;
