import {homedir} from 'node:os';
import {join} from 'node:path';
import {readJournal} from '../../model/journal.js';
import type {Account, Conversation} from '../../model/sessions/facts.js';
import {openProject} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';

const defaultHome = () => join(homedir(), '.claude');

/** The config folder of an account; with none, that of this shell. */
export const claudeHome = (account?: Account) => (account?.variables ?? process.env).CLAUDE_CONFIG_DIR || defaultHome();

/** The config folder that a transcript lies in, as `projects/<folder>/<id>.jsonl`. */
export const homeOfTranscript = (path: string | undefined) => path?.match(/^(.+)\/projects\/[^/]+\/[^/]+$/)?.[1];

type Stored = {account?: Account; conversations: readonly Conversation[]};

/** A session that was recorded with no account is known only by the folder of its transcript. */
export function findAccount({account, conversations}: Stored): Account | undefined {
	if (account) return account;
	const home = homeOfTranscript(conversations.find(({transcript}) => transcript)?.transcript);
	if (!home || home === claudeHome() || !tryStat(home)) return undefined;
	// Naming the default folder is not the same as naming none: Claude Code then looks elsewhere for its login.
	return {variables: home === defaultHome() ? {} : {CLAUDE_CONFIG_DIR: home}, secrets: {}, isPartial: true};
}

/** This shell's config folder, and each one that a session of the project at `root` has used. */
export function listProjectHomes(root: string | undefined): string[] {
	const sessions = root === undefined ? undefined : attempt(() => readJournal(openProject(root)).sessions);
	const used = Object.values(sessions ?? {})
		.filter(({agent}) => agent === undefined)
		.map(({account, conversations}) =>
			account ? claudeHome(account) : homeOfTranscript(conversations[0]?.transcript),
		);
	return [...new Set([claudeHome(), ...used.filter(home => home !== undefined)])];
}
