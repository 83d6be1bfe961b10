import * as z from 'zod/mini';
import {field, operation} from '../../operation.js';
import {readAsset} from '../../system/assets.js';

const shells = ['bash', 'zsh', 'fish'] as const;

export const completion = operation({
	name: 'completion',
	summary: "print a shell's completion script",
	input: z.object({shell: field(z.enum(shells), {syntax: '<shell>', help: 'bash, zsh or fish', choices: shells})}),
	effect: 'reads',
	offeredTo: ['shell'],
	needsNoProject: true,
	run: async (_, {shell}) => ({script: readAsset(`completions/forkline.${shell}`)}),
	text: ({script}) => script.trimEnd().split('\n'),
});
