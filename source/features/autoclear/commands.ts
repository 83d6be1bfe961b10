import * as z from 'zod/mini';
import {readSession} from '../../model/find.js';
import {field, type Origin, operation, option} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {settleRuns} from '../../tracker/runs.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {callingSession} from '../../tracker/who-is-calling.js';
import {lookUpLive} from '../sessions/look-up.js';
import {armAutoclear, findSaver, waitForAutoclear} from './clear.js';
import {findMod} from './opt-in.js';
import {type AutoclearStatus, readAutoclearStatus, requireOptIn, turnOff, turnOn} from './setup.js';
import {terminalNames} from './terminals.js';
import {armTest, testInFolder, testInSession} from './test.js';

/** From a session's shell tool, the folder is the session's, wherever its shell has gone. */
const currentFolder = ({project, folder}: Origin) => callingSession(project)?.cwd ?? folder;

function describeState({on, active, terminal}: AutoclearStatus): string {
	if (active) return `active, for ${terminal}`;
	return on
		? `on for ${terminal}, and active only in sessions with Forkline's mod until \`forkline autoclear test\` has passed`
		: 'off';
}

/** `lines` is the text, which names what the JSON has by its id. */
type Report = {json: object; lines: string[]};

const reportSchema = (): z.ZodMiniType<Report> => z.object({json: z.looseObject({}), lines: safe.list(safe.line)});

const asReport = {json: ({json}: Report) => json, text: ({lines}: Report) => lines};

function reportStatus(project: Project, folder: string, warnings: string[] = []): Report {
	const autoclear = readAutoclearStatus(project, folder);
	const {test, last} = autoclear;
	const lines = [
		`Auto-clear in ${folder} is ${describeState(autoclear)}`,
		...(test ? [`Last test: ${test.detail}`] : []),
		...(last ? [`Last try, in ${readSession(project, last.session).name}: ${last.outcome}`] : []),
		...warnings.map(warning => `Warning: ${warning}`),
	];
	return {json: {autoclear, warnings}, lines};
}

export const on = operation({
	name: 'autoclear on',
	summary: 'opt in for this folder',
	input: z.object({
		terminal: field(z.optional(z.enum(terminalNames)), {
			syntax: '--terminal <name>',
			help: `one of ${terminalNames.join(', ')} (default: detected)`,
			choices: terminalNames,
		}),
		templateFile: option('--template-file <file>', 'your own commands for typing'),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run(context, choice) {
		const folder = currentFolder(context);
		return reportStatus(context.project, folder, (await turnOn(context.project, folder, choice)).warnings);
	},
	...asReport,
});

export const off = operation({
	name: 'autoclear off',
	summary: 'opt out',
	input: z.object({}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run(context) {
		const folder = currentFolder(context);
		turnOff(folder);
		return reportStatus(context.project, folder);
	},
	...asReport,
});

export const test = operation({
	name: 'autoclear test',
	summary: 'type a marker and see it arrive; this makes auto-clear active',
	input: z.object({session: option('[session]', 'default: this terminal', {names: 'session'})}),
	output: reportSchema,
	effect: 'writes',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input): Promise<Report> {
		refuseIfShutOut(project);
		await settleRuns(project);
		const calling = callingSession(project);
		const session = input.session === undefined ? calling : await lookUpLive(project, input.session);
		const optIn = requireOptIn(session?.cwd ?? folder);
		// The mod needs no test, and background mode has no terminal to try.
		if (session?.run?.address?.host === 'background' && (await findMod(project, session)))
			return reportStatus(project, optIn.folder);
		if (session && session.id === calling?.id) {
			armTest(project, session);
			return {
				json: {armed: true},
				lines: ['The marker will be typed when this turn ends. `forkline autoclear status` then has the result.'],
			};
		}
		await (session ? testInSession(project, session) : testInFolder(project, optIn));
		return reportStatus(project, optIn.folder);
	},
	...asReport,
});

export const status = operation({
	name: 'autoclear status',
	summary: 'show whether it is active, and what came of the last try',
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['shell'],
	run: async context => reportStatus(context.project, currentFolder(context)),
	...asReport,
});

export const now = operation({
	name: 'autoclear now',
	summary: "clear the conversation once the saver's turn has ended",
	input: z.object({session: option('[session]', 'default: the calling session', {names: 'session'})}),
	output: () => z.object({session: safe.id, name: safe.line, cleared: safe.flag}),
	effect: 'writes',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input) {
		refuseIfShutOut(project);
		const calling = callingSession(project);
		const named = input.session === undefined ? calling : await lookUpLive(project, input.session);
		const {id, name} = await armAutoclear(project, named ?? findSaver(project, folder));
		if (id !== calling?.id) await waitForAutoclear(project, id);
		return {session: id, name, cleared: id !== calling?.id};
	},
	json: ({session, cleared}) => ({session, cleared}),
	text: ({name, cleared}, {address}) =>
		cleared
			? `Cleared ${address(name)}; it goes on from the note.`
			: 'End your turn now. Forkline will then clear the conversation, and go on from the note.',
});
