import {readFileSync} from 'node:fs';
import type {Command} from 'commander';
import {orderSchema} from '../../api/relay/order.js';
import {toRefusal} from '../../api/ssh/refusal.js';
import {actFor} from '../../tracker/who-is-calling.js';
import type {MakeProgram, RunProgram} from '../program.js';
import {QuestionForAsker, setAsker} from '../shared/asker.js';

/** Not for users: runs a command that was typed on another machine, and reads it from standard input. */
export function define(command: Command, _make: MakeProgram, runProgram: RunProgram): void {
	command.action(async () => {
		const {args, asker} = orderSchema.parse(JSON.parse(readFileSync(0, 'utf8')));
		setAsker(asker);
		actFor({kind: asker.isAgent ? 'session' : 'shell'});
		process.argv = [...process.argv.slice(0, 2), ...args];
		await runProgram(args).catch(error => {
			process.exitCode = 1;
			const ending = error instanceof QuestionForAsker ? {question: error.question} : {error: toRefusal(error).refusal};
			process.stderr.write(`\n${JSON.stringify(ending)}\n`);
		});
	});
}
