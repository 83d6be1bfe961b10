import {errorCode} from '../../errors.js';

/** Writes a long output piece by piece, and waits for a slow reader. Resolves with false once the reader has left. */
export function writePiece(text: string): Promise<boolean> {
	// The write's own callback gets the error.
	if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => undefined);
	return new Promise(resolve => {
		process.stdout.write(text, error => {
			const hasReaderLeft = ['EPIPE', 'ERR_STREAM_DESTROYED'].includes(errorCode(error) ?? '');
			if (error && !hasReaderLeft) process.exitCode = 1;
			resolve(!error);
		});
	});
}

export const joinLines = (lines: readonly string[]) => lines.map(line => `${line}\n`).join('');
