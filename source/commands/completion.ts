import {Argument, type Command} from 'commander';
import {readAsset} from '../system/assets.js';
import {print} from './shared/output.js';

export function define(command: Command): void {
	command
		.description("print a shell's completion script")
		.addArgument(new Argument('<shell>', 'bash, zsh or fish').choices(['bash', 'zsh', 'fish']))
		.action((shell: string) => {
			const script = readAsset(`completions/forkline.${shell}`);
			return print({script}, () => script.trimEnd().split('\n'));
		});
}
