import {openSync} from 'node:fs';
import type {OnReadOpts, SocketConstructorOpts} from 'node:net';
import {StringDecoder} from 'node:string_decoder';
import {ReadStream} from 'node:tty';
import {attempt} from '../../system/files.js';
import {readWaitingKeys} from '../../system/typed-ahead.js';
import {pause} from '../../system/wait.js';
import {type Key, KeyParser} from './key-parser.js';

/**
 * Reads keys one byte at a time, so that `hold` can stop at the very key that asks for an attach. Whatever was typed
 * after it is still in the terminal, and goes to the attached session. Ink's own reader takes all that is there.
 */
export function openKeyboard(onKey: (key: Key) => void, onHangUp: () => void) {
	const parser = new KeyParser();
	const decoder = new StringDecoder('utf8');
	const buffer = Buffer.alloc(1);
	let timer: NodeJS.Timeout | undefined;
	let held = false;
	let deliver = onKey;
	let lastKeyAt = 0;

	/** After a busy spell, timers run before waiting input is read. That input must get its turn first. */
	function flushIfSilent(): void {
		const silentSince = lastKeyAt;
		setImmediate(() => {
			if (lastKeyAt === silentSince) parser.flush().forEach(deliver);
		});
	}

	function onByte(): boolean {
		clearTimeout(timer);
		lastKeyAt = performance.now();
		parser.push(decoder.write(buffer)).forEach(deliver);
		if (parser.flushAfter) timer = setTimeout(flushIfSilent, parser.flushAfter);
		return !held;
	}

	/** Until it is made raw, a terminal turns Enter into the byte of ctrl+j. The first byte is in the buffer already. */
	function takeTypedAhead(): void {
		do {
			if (buffer.includes('\n')) buffer.write('\r');
		} while (onByte() && readWaitingKeys(buffer));
		if (!held) input.resume();
	}

	// A child makes the descriptors that it inherits blocking, so this is one of its own.
	const terminal = attempt(() => openSync('/dev/tty', 'r')) ?? 0;
	const options: SocketConstructorOpts & {onread: OnReadOpts} = {onread: {buffer, callback: onByte}};
	const input = new ReadStream(terminal, options).on('end', onHangUp).on('error', onHangUp);
	input.setRawMode(true);
	if (readWaitingKeys(buffer)) setImmediate(takeTypedAhead);
	else input.resume();

	return {
		setRaw: (raw: boolean) => void attempt(() => input.setRawMode(raw)),
		lastKeyAt: () => lastKeyAt,
		hold() {
			held = true;
			input.pause();
		},
		release() {
			held = false;
			input.resume();
		},
		/** Ends a hold. Keys typed during it may have been meant for a session, so they run only if `isForUs` says so. */
		async releaseKeepingKeysIf(isForUs: () => Promise<boolean>) {
			const keys: Key[] = [];
			deliver = key => void keys.push(key);
			this.release();
			await pause(20);
			this.hold();
			deliver = onKey;
			const kept = keys.length > 0 && (await isForUs());
			this.release();
			if (!kept) return;
			// One of these keys may start another hold.
			for (const key of keys) if (!held) onKey(key);
		},
	};
}
