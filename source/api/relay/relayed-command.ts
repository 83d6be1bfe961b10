// The far end of a relayed command: a child Forkline runs it, and the asking machine pulls what it prints.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {installFolder} from '../../system/assets.js';
import {parseJson} from '../../system/files.js';
import {run} from '../../system/run.js';
import {waitUntil} from '../../system/wait.js';
import {day} from '../../text/time.js';
import {refusalSchema} from '../ssh/refusal.js';
import {type Order, type Printed, questionSchema} from './order.js';

/** In characters. */
const largestPiece = 256 * 1024;

/** A pull is answered within this many milliseconds, so a slow command is not taken for a dead link. */
const longestPull = 2000;

const endingSchema = z.union([z.object({error: refusalSchema}), z.object({question: questionSchema})]);

/** A command that runs here. It goes on to its end even if the link is cut. */
export class RelayedCommand {
	private output = '';
	private errorOutput = '';
	private ending: Pick<Printed, 'error' | 'question'> = {error: null, question: null};
	private exitCode: number | null = null;

	constructor(folder: string, order: Order) {
		const onOutput = (text: string, stream: 'stdout' | 'stderr') => {
			if (stream === 'stdout') this.output += text;
			else this.errorOutput += text;
		};
		const options = {action: 'relay', cwd: folder, input: JSON.stringify(order), timeout: 7 * day, onOutput};
		void run(process.execPath, [join(installFolder(), 'cli.js'), 'relay'], options).then(result => {
			if (!result.ok && result.exitCode === undefined) {
				const message = `the command did not finish: ${result.reason}`;
				this.ending.error = {code: 'unexpected', message, hint: 'run `forkline doctor`'};
			}
			this.exitCode = result.ok ? 0 : (result.exitCode ?? 1);
		});
	}

	/** The command's error or question is the one line of JSON on its standard error. */
	private takeRemarks(): string[] {
		const lines = this.errorOutput.split('\n');
		this.errorOutput = lines.pop() ?? '';
		const remarks: string[] = [];
		for (const line of lines) {
			const ending = parseJson(line, endingSchema);
			if (ending) Object.assign(this.ending, ending);
			else remarks.push(line);
		}
		return remarks;
	}

	async pull(): Promise<Printed> {
		const hasNews = () => this.output !== '' || this.errorOutput.includes('\n') || this.exitCode !== null;
		await waitUntil(hasNews, longestPull, 5);
		// A command that has printed is about to end, and saying both at once saves a round trip.
		await waitUntil(() => this.exitCode !== null || this.output.length >= largestPiece, 50, 5);
		const output = this.output.slice(0, largestPiece);
		this.output = this.output.slice(largestPiece);
		const remarks = this.takeRemarks();
		return {output, remarks, ...this.ending, exitCode: this.output === '' ? this.exitCode : null};
	}
}
