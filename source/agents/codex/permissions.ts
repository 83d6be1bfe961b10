// Holds a Codex session to what its source, or the agent that starts it, may do.
import {join} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {isBelow, type Level} from '../../model/sessions/powers.js';
import {listFolder, readText} from '../../system/files.js';
import type {Limits, Permissions} from '../permissions.js';
import {findHome} from './transcript/paths.js';

/** A session that may ask for more, of the user alone. */
const inSandbox = (sandbox: string) => `${sandbox} on-request user`;

export const read: Limits['read'] = ({settings}) => ({mode: settings?.permissionMode, flags: []});

/** Left to itself, Codex starts in nothing looser than `workspace-write`. */
const allowsEverything = () => /^[^#\n]*danger-full-access/m.test(readText(join(findHome(), 'config.toml')) ?? '');

function chooseMode(sourceMode: string | undefined): string | undefined {
	const [sandbox = 'workspace-write'] = sourceMode?.split(' ') ?? [];
	if (sandbox === 'danger-full-access') return undefined;
	// A profile of the user's own is known only by its name, which says nothing on another machine.
	if (sandbox !== 'workspace-write') return inSandbox('read-only');
	return allowsEverything() ? inSandbox(sandbox) : undefined;
}

export const tighten: Limits['tighten'] = (flags, {mode}) => ({flags, mode: chooseMode(mode)});

const levelOfSandbox: Record<string, Level> = {'workspace-write': 'edits', 'danger-full-access': 'all'};

const sandboxOf = (mode: string | undefined) => mode?.split(' ')[0];

export const describe: Permissions['describe'] = (_setup, mode = inSandbox('read-only')) => ({
	level: levelOfSandbox[sandboxOf(mode) ?? ''] ?? 'asks',
	mode,
	flags: [],
	restrictions: [],
});

/** A rule with no decision allows. */
export const listRules: Permissions['listRules'] = ({cwd, account}) => {
	const homes = [findHome(account), join(cwd, '.codex'), join(findCheckout(cwd)?.top ?? cwd, '.codex')];
	const folders = homes.map(home => join(home, 'rules'));
	const files = folders.flatMap(folder => listFolder(folder).map(name => readText(join(folder, name)) ?? ''));
	const rules = files.flatMap(text =>
		text
			.replace(/^\s*#.*/gm, '')
			.split(/\bprefix_rule\s*\(/)
			.slice(1),
	);
	const lines = rules.map(rule => rule.replace(/\s+/g, ' ').trim());
	const limits = (rule: string) => /decision ?= ?["'](prompt|forbidden)/.test(rule);
	return {allowing: lines.filter(rule => !limits(rule)), limiting: lines.filter(limits)};
};

/** It takes only a model. */
export const findFreerFlag = () => undefined;

/** A profile of the user's own is known only by its name, so it is compared with no other. */
export const confine: Permissions['confine'] = ({args}, own, {agent, level, mode}) => {
	const flags = [...args];
	const loosest = agent === 'codex' ? mode : inSandbox(isBelow(level, 'runs') ? 'read-only' : 'workspace-write');
	if (level === 'all' || own === loosest || /^read-only \S+ user$/.test(own ?? '')) return {flags, mode: own};
	const isAtLeastAsFree = [undefined, 'danger-full-access', sandboxOf(loosest)].includes(sandboxOf(own));
	return {flags, mode: isAtLeastAsFree ? loosest : inSandbox('read-only')};
};
