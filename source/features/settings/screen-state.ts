// What the screen keeps between two launches: the choices of its forms, and its projects.

import * as z from 'zod/mini';
import {operation} from '../../operation.js';
import {choicesSchema, readChoices, rememberChoices} from '../../store/form-choices.js';
import {addProject} from '../../store/project.js';
import {resolveTypedPath} from '../../system/home.js';

export const loadChoices = operation({
	name: 'readChoices',
	summary: 'give what was last chosen in the forms',
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['screen'],
	run: async ({project}) => readChoices(project),
});

export const saveChoices = operation({
	name: 'rememberChoices',
	summary: 'keep some choices for the next form',
	input: z.object({choices: choicesSchema}),
	effect: 'writes',
	offeredTo: ['screen'],
	run: ({project}, {choices}) => rememberChoices(project, choices).then(() => null),
});

export const openFolder = operation({
	name: 'addProject',
	summary: "make a folder's project known",
	input: z.object({path: z.string()}),
	effect: 'writes',
	offeredTo: ['screen'],
	async run({folder}, {path}) {
		const {store, root} = addProject(resolveTypedPath(folder, path));
		return {id: store, root};
	},
});
