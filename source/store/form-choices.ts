// What was last chosen in the screen's forms, so that they open with it.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {readJson, writeWhole} from '../system/files.js';
import {createStore, exclusively, type Project} from './project.js';

const format = 1;

/** A value for each name of a field. */
export const choicesSchema = z.record(z.string(), z.string());
export type Choices = z.infer<typeof choicesSchema>;

const versionSchema = z.object({v: z.number()});
const fileSchema = z.object({v: z.literal(format), choices: choicesSchema});

const choicesPath = ({store}: Project) => join(store, 'choices.json');

/** A file that is damaged, or of a newer format, counts as no choices. */
export const readChoices = (project: Project): Choices => readJson(choicesPath(project), fileSchema)?.choices ?? {};

/** Changes the given choices, and keeps the others. A file of a newer format is left as it is. */
export async function rememberChoices(project: Project, changed: Choices): Promise<void> {
	createStore(project);
	await exclusively(project, 'choices', () => {
		const found = readJson(choicesPath(project), versionSchema);
		if (found && found.v > format) return;
		const choices = {...readChoices(project), ...changed};
		writeWhole(choicesPath(project), JSON.stringify({v: format, choices}));
	});
}
