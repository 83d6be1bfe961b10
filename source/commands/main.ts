import {isRuntimeBehind} from '../store/runtime.js';
import {usePluginHomes} from '../system/home.js';
import {isSandboxed} from '../system/namespace.js';
import {printError} from './shared/output.js';

const canShowScreen = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';

export async function main(args: string[]): Promise<void> {
	// A write past a file size limit must fail like one on a full disk, and not kill the process.
	process.on('SIGXFSZ', () => undefined);
	try {
		usePluginHomes();
		if (isSandboxed()) (await import('./shared/sandbox.js')).prepareForSandbox(args);
		if (isRuntimeBehind()) {
			const {installSessionRuntime} = await import('../agents/registry.js');
			// On a disk that takes no writes, sessions go on with the build that they have.
			await installSessionRuntime().catch(() => undefined);
		}
		if (args.length === 0 && canShowScreen()) {
			const {runScreen} = await import('./screen.js');
			await runScreen().catch(error => {
				// The screen's own exit handler was added first, so the terminal is back before this is printed.
				process.on('exit', () => printError(error));
				process.exit(1);
			});
		} else if (args.join() === 'mcp') {
			// Each Claude session starts this, and it has no flags to parse.
			await (await import('../mcp/server.js')).serve();
		} else {
			await (await import('./program.js')).runProgram(args);
		}
	} catch (error) {
		printError(error);
	}
}
