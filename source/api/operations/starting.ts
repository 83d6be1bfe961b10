import * as z from 'zod/mini';
import {choicesSchema, readChoices, rememberChoices} from '../../store/form-choices.js';
import {defineOperation, noInput, optionalText} from './operation.js';
import {readSessionQuickly} from './sessions.js';
import {resolveTypedPath} from './typed-path.js';

export const startingOperations = {
	readChoices: defineOperation(noInput, async ({project}) => readChoices(project)),

	rememberChoices: defineOperation(choicesSchema, async ({project}, choices) => {
		await rememberChoices(project, choices);
		return null;
	}),

	/** The caller runs the command in the user's terminal. With no session, the shell is in the project's folder. */
	prepareShell: defineOperation(z.object({session: optionalText}), async ({project, folder}, {session}) => {
		const {shellCommand} = await import('../../features/sessions/shell.js');
		return shellCommand(session === undefined ? folder : readSessionQuickly(project, session).cwd);
	}),

	addProject: defineOperation(z.object({path: z.string()}), async ({folder}, {path}) => {
		const {addProject} = await import('../../store/project.js');
		const {store, root} = addProject(resolveTypedPath(folder, path));
		return {id: store, root};
	}),
};
