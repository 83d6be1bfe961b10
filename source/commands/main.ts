import {printError} from './shared/output.js';
import {start} from './start.js';

const canShowScreen = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';

async function run(args: string[]): Promise<void> {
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
	} else if (args.join() === 'follow-machines' && process.send) {
		// Only the screen starts this, with a channel to it.
		(await import('../api/joined/keeper/main.js')).runKeeper();
	} else {
		const {commands} = await import('./table.js');
		await (await import('./program.js')).runProgram(commands, args);
	}
}

export const main = (args: string[]) => start(args, () => run(args));
