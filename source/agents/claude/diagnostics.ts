import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Address, Conversation} from '../../model/sessions/facts.js';
import {parseJson, readJson, remove} from '../../system/files.js';
import {keychainAdvice} from '../../system/keychain.js';
import type {Ability, Setup} from '../diagnostics.js';
import {isOlder} from '../version.js';
import {runClaude} from './cli.js';
import {claudeHome} from './home.js';
import {listRestrictions} from './policy.js';
import {find} from './transcript/files.js';

export {listRestrictions};

export const explainLack = (ability: Ability, setup: Setup) =>
	listRestrictions(setup).find(({takes}) => takes.includes(ability));

export async function explainSignedOut(cwd: string | undefined) {
	const result = await runClaude(['auth', 'status'], {cwd, timeout: 15_000});
	// A wrapper may print before the object. A failure of any other kind says nothing of the sign-in.
	const printed = result.ok ? '' : result.stdout.slice(result.stdout.search(/^\{/m));
	if (!parseJson(printed, z.object({loggedIn: z.literal(false)}))) return undefined;
	return {cause: 'Claude Code is not signed in', hint: `run \`claude auth login\`; ${keychainAdvice}`};
}

const jobSchema = z.object({state: z.string(), detail: z.optional(z.string())});

/** No command of Claude Code's says why a job failed. Only the job's undocumented file does. */
export function readHostFailure(address: Address): string | undefined {
	if (address.host !== 'background') return undefined;
	const job = readJson(join(claudeHome(), 'jobs', address.job, 'state.json'), jobSchema);
	return job?.state === 'failed' ? (job.detail ?? 'its background job failed') : undefined;
}

const dialogKeys = /enter to (confirm|continue)|^\s*❯ \d\. |paste code here/im;

const knownDialogs: [RegExp, string][] = [
	[/trust this folder|do you trust/i, 'folder trust'],
	[/settings error|files with errors/i, 'an error in a settings file'],
	[/login method|paste code here|use this API key/i, 'sign-in'],
	[/choose the text style/i, 'first-run set-up and sign-in'],
	[/new MCP server/i, "approval of the project's MCP servers"],
];

export function findStartDialog(screen: string): string | undefined {
	if (!dialogKeys.test(screen)) return undefined;
	const subject = knownDialogs.find(([words]) => words.test(screen))?.[1];
	// With hooks off, a dialog of the first turn can be the first thing seen.
	return subject ? `a start-up dialog: ${subject}` : 'a dialog';
}

export const hidesWindow = (version: string) => !isOlder('2.1.214', version);

export async function discard(conversations: readonly Conversation[], address: Address | undefined): Promise<void> {
	if (address?.host === 'background') await runClaude(['rm', address.job]);
	for (const conversation of conversations) {
		const transcript = find(conversation);
		if (transcript) remove(transcript);
		remove(join(claudeHome(), 'session-env', conversation.id));
	}
}
