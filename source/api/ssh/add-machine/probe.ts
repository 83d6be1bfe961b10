// What a machine lacks, where no Forkline can be asked. A shell script looks in each kind of shell that a link tries.
import {builtInAgents, defaultAgent} from '../../../agents/registry.js';
import type {Target} from '../near/failures.js';
import {startLink} from '../near/link.js';
import {sshCommand} from '../near/ssh-command.js';
import {inUserShell} from '../near/user-shell.js';
import {checkNode, installerNames, type Need, needGit, needTmux} from './needs.js';

const programs = ['forkline', 'git', 'tmux', ...builtInAgents.map(({name}) => name), ...installerNames];

const mark = 'forkline-found';

/** It ends as if it were not found, so that the next kind of shell is tried too. */
const script = `
echo; echo ${mark} shell
for name in ${programs.join(' ')}; do command -v $name >/dev/null && echo ${mark} $name; done
echo ${mark} node "$(node --version 2>/dev/null)"
cd && cd -- "$FORKLINE_FOLDER" && echo ${mark} folder
exit 127
`;

/** The folder and the script come on standard input. */
const readInput = 'IFS= read -r FORKLINE_FOLDER; FORKLINE_PROBE=$(cat); export FORKLINE_FOLDER FORKLINE_PROBE';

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
	const command = await sshCommand(target.destination, inUserShell('sh -c \\"\\$FORKLINE_PROBE\\"', readInput));
	const input = `${target.path.replace(/^~(\/|$)/, './')}\n${script}`;
	const failure = await startLink(target, command, {input, onStartUpLine}).ended;
	if (!found.has('shell')) throw failure;

	const has = (name: string) => found.has(name);
	const newestNode = nodes.sort((one, other) => one.localeCompare(other, 'en', {numeric: true})).at(-1);
	return {
		hasForkline: has('forkline'),
		hasFolder: has('folder'),
		node: checkNode(newestNode, has),
		others: [...checkAgents(found), ...(has('tmux') ? [] : [needTmux(has)]), ...(has('git') ? [] : [needGit(has)])],
	};
}
