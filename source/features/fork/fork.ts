import {operation} from '../../operation.js';
import {resolveTypedPath} from '../../system/home.js';
import {listAgentFlags} from '../sessions/agent-flags.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';
import {startFork} from './create.js';
import {finishFork} from './finish.js';
import {findRoute, forkInput, type Started} from './input.js';
import {forkAcross} from './transfer/start.js';
import {goOnWithoutScribe, waitWithProgress} from './wait.js';

export const fork = operation({
	name: 'fork',
	summary: 'write a handoff from a session, and open a fresh session on it',
	input: forkInput,
	effect: 'starts',
	offeredTo: ['shell', 'screen'],
	async run(context, input): Promise<Started> {
		const {project, folder} = context;
		const {route, name: source} = findRoute(project, input.source, input.machine);
		// A file is on the source's machine.
		const from = input.from === undefined || route?.from ? input.from : resolveTypedPath(folder, input.from);
		const asked = {...input, source, from, args: listAgentFlags(input)};
		if (route) return forkAcross(context, route, asked);
		return withSetupProgress(context, () => startFork(project, asked));
	},
	async shell(shell) {
		const {context, input} = shell;
		const started = await shell.run();
		const isToEditHere = started.next === 'edit' && !started.transfer;
		if (isToEditHere) await goOnWithoutScribe(context, waitWithProgress(context, started.id, input.timeout));
		await finishFork(shell, started, input);
	},
});
