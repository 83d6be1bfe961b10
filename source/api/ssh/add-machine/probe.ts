// What a machine lacks, where no Forkline can be asked. A shell script looks in each kind of shell that a link tries.
import {builtInAgents, defaultAgent} from '../../../agents/registry.js';
import {remoteShells} from '../../../store/machines.js';
import {quoteForShell} from '../../../text/template.js';
import type {Target} from '../near/failures.js';
import {startLink} from '../near/link.js';
import {sshCommand} from '../near/ssh-command.js';
import {inUserShell} from '../near/user-shell.js';
import {checkNode, installerNames, type Need, needGit, needTmux} from './needs.js';

const programs = ['forkline', 'git', 'tmux', ...builtInAgents.map(({name}) => name), ...installerNames];

const mark = 'forkline-found';

/** The blank lines are for a start-up file that reads some. */
const writeScript = (folder: string) => `${'\n'.repeat(20)}
echo; echo ${mark} shell
for name in ${programs.join(' ')}; do command -v $name >/dev/null && echo ${mark} $name; done
echo ${mark} node "$(node --version 2>/dev/null </dev/null)"
cd && cd -- ${quoteForShell(folder.replace(/^~(\/|$)/, './'))} && echo ${mark} folder
`;

function checkAgents(found: Set<string>): Need[] {
	if (found.has(defaultAgent.name)) return [];
	const {title, installCommand} = defaultAgent;
	const isMinor = builtInAgents.some(({name}) => found.has(name));
	return [
		{cause: `${title} was not found`, mend: installCommand ? `run \`${installCommand}\`` : 'install it', isMinor},
	];
}

export async function probe(target: Target) {
	const found = new Set<string>();
	const nodes: string[] = [];
	function onStartUpLine(line: string): void {
		const [first, name = '', value = ''] = line.split(' ');
		if (first === mark) found.add(name);
		if (first === mark && name === 'node' && /^v[\d.]{1,12}$/.test(value)) nodes.push(value.slice(1));
	}
	const failures = [];
	for (const shell of remoteShells) {
		// What the user installs will be found by the first shell that can run a command.
		if (shell === 'plain' && found.has('shell')) break;
		const command = await sshCommand(target.destination, inUserShell(shell, 'sh'));
		failures.push(await startLink(target, command, {input: writeScript(target.path), onStartUpLine}).ended);
	}
	if (!found.has('shell')) throw failures[0];

	const has = (name: string) => found.has(name);
	const newestNode = nodes.sort((one, other) => one.localeCompare(other, 'en', {numeric: true})).at(-1);
	return {
		hasForkline: has('forkline'),
		hasFolder: has('folder'),
		node: checkNode(newestNode, has),
		others: [...checkAgents(found), ...(has('tmux') ? [] : [needTmux(has)]), ...(has('git') ? [] : [needGit(has)])],
	};
}
