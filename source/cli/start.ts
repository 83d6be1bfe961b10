import {installSessionRuntime} from '../agents/registry.js';
import {blameSandbox} from '../errors.js';
import {isRuntimeBehind} from '../store/runtime.js';
import {usePluginHomes} from '../system/home.js';
import {isSandboxed} from '../system/namespace.js';
import {printError} from './output.js';

/** Does what every start of `forkline` needs, runs the command, and prints its error if it has one. */
export async function start(run: () => Promise<unknown>): Promise<void> {
	// A write past a file size limit must fail like one on a full disk, and not kill the process.
	process.on('SIGXFSZ', () => undefined);
	try {
		usePluginHomes();
		if (isSandboxed()) blameSandbox();
		if (isRuntimeBehind()) {
			// On a disk that takes no writes, sessions go on with the build that they have.
			await installSessionRuntime().catch(() => undefined);
		}
		await run();
	} catch (error) {
		printError(error);
	}
}
