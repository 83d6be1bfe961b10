import {blameSandbox} from '../../errors.js';
import {openProject} from '../../store/project.js';
import {isShutOut, refuseIfShutOut} from '../../tracker/sandbox.js';
import {remark} from './output.js';

/** These start or stop processes. What is started in a sandbox ends with it, and what runs outside is out of reach. */
const actingCommands = ['new', 'fork', 'open', 'retry', 'cancel', 'resume', 'stop', 'attach', 'send', 'setup'];
const actingPairs = ['autoclear now', 'autoclear test', 'autoclear setup'];

function actsOnProcesses([name = '', ...rest]: string[]): boolean {
	if (rest.includes('--help') || rest.includes('-h')) return false;
	if (name === 'doctor') return rest.includes('--repair') || rest.includes('--deep');
	return actingCommands.includes(name) || actingPairs.includes(`${name} ${rest[0]}`);
}

/** For a command in a sandbox: refuses it before it changes anything, or says what it cannot know. */
export function prepareForSandbox(args: string[]): void {
	blameSandbox();
	const words = args.filter(argument => argument !== '--json');
	const [name = 'list'] = words;
	if (actsOnProcesses(words)) refuseIfShutOut(openProject());
	if (['list', 'doctor'].includes(name) && isShutOut(openProject())) {
		remark("warning: this sandbox cannot see the sessions' processes, so each status is the last one known");
	}
}
