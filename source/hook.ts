// The entry of every hook. It must be quick, and must never fail a turn.
import {readFileSync, writeSync} from 'node:fs';
import {hookInputSchema, hookOutput, isHeadless} from './claude/hook-input.js';
import {findCaller} from './hooks/caller.js';
import {deferred} from './hooks/deferred.js';
import {report} from './hooks/report.js';
import {isFlagUp} from './messages/doorbell.js';
import {parseJson} from './store/files.js';
import {useHomes} from './store/home.js';

async function main([role, state, settings]: string[]): Promise<void> {
	const input = parseJson(readFileSync(0, 'utf8'), hookInputSchema);
	if (!input || !state || !settings || isHeadless()) return;
	useHomes(state, settings);
	const caller = findCaller(input);
	if (role === 'report') {
		writeSync(1, hookOutput(input.hook_event_name, await report(caller, input)));
	} else if (isFlagUp(caller.project.store, caller.run)) {
		await (await deferred('courier')).carry(caller);
	}
}

main(process.argv.slice(2)).catch(error => process.stderr.write(`forkline: ${error}\n`));
