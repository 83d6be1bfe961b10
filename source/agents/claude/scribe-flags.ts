// The command lines of a scribe.
import {join} from 'node:path';
import type {Environment} from '../../system/environment.js';
import {readText, writeWhole} from '../../system/files.js';
import type {ScribeRequest} from '../scribe.js';
import {pickFlags, takeFlags} from './flags.js';
import {pluginPath} from './plugin.js';
import {forbidsSideloading} from './policy.js';
import type {Consent} from './scribe-consent.js';
import {readingTools, refusalRules} from './scribe-guard.js';
import {type ClaudeSettings, loadAnchoredSettings} from './settings.js';
import {findPresentModel, readState} from './transcript/state.js';

/** The source's flags that every scribe keeps: how its model runs, and what it may read. */
const alwaysKept = `--fallback-model --betas --restricted --add-dir
	--disallowedTools --disallowed-tools --agent --agents`.split(/\s+/);

/** The source's flags that shape the tools and the system prompt. An allow rule can bring a tool in, and loses to a refusal. */
const shapingTheRequest = `--system-prompt --system-prompt-file --append-system-prompt --append-system-prompt-file
	--system-prompt-snapshot --exclude-dynamic-system-prompt-sections --tools --allowedTools --allowed-tools --mcp-config
	--strict-mcp-config --plugin-dir --plugin-url --disable-slash-commands --chrome --no-chrome --brief`.split(/\s+/);

/** Of a session that was started elsewhere, only the flags that restrict it are recorded. Linux shows all while it runs. */
export function readSourceFlags({args, launch, pid}: ScribeRequest): readonly string[] {
	if (launch !== 'elsewhere' || pid === undefined) return args;
	const commandLine = readText(`/proc/${pid}/cmdline`)?.split('\0').slice(1, -1) ?? [];
	return [...args, ...commandLine];
}

export type Plan = {
	request: ScribeRequest;
	/** The source's flags and environment. */
	flags: readonly string[];
	environment: Environment;
	consent: Consent;
	conversationFlags: string[];
	mayRead: boolean;
	/** The window is nearly full, so less of it is set aside for one reply. A longer answer goes on in the next. */
	isTight: boolean;
};

const findEffort = ({request, flags}: Plan) =>
	readState(request.transcript).effort ??
	request.source.settings?.effort ??
	takeFlags(flags, ['--effort']).values.get('--effort');

/** These outrank the shell's variables and those in the user's settings. */
function chooseVariables({environment, consent, isTight}: Plan, hasEffort: boolean): Environment {
	// Bare mode reads no subscription. A source that has none may be bare itself, and must not gain servers or plugins.
	const mayBeBare = environment.CLAUDE_CODE_SIMPLE && consent.route?.credential !== 'login';
	return {
		...consent.signIn.env,
		...(!mayBeBare && {CLAUDE_CODE_SIMPLE: '0'}),
		...(hasEffort && {CLAUDE_CODE_EFFORT_LEVEL: ''}),
		...(isTight && {CLAUDE_CODE_MAX_OUTPUT_TOKENS: '8000'}),
		CLAUDE_CODE_RESUME_INTERRUPTED_TURN: '',
	};
}

function chooseSettings(plan: Plan, refused: readonly string[], hasEffort: boolean): ClaudeSettings {
	const {request, flags, consent, mayRead} = plan;
	const own = loadAnchoredSettings(takeFlags(flags, ['--settings']).values.get('--settings'), request.cwd);
	return {
		...own,
		...consent.signIn,
		env: {...own.env, ...chooseVariables(plan, hasEffort)},
		// No hook of the user's runs for a scribe, such as one that commits on `Stop`.
		disableAllHooks: true,
		autoCompactEnabled: false,
		// It costs more, and the source may have turned it off since its start.
		fastMode: undefined,
		disabledMcpjsonServers: [own.disabledMcpjsonServers ?? [], consent.unapprovedServers].flat(),
		permissions: {
			...own.permissions,
			ask: [...(own.permissions?.ask ?? []), ...refused, ...(mayRead ? [] : readingTools)],
			blockReadsOutsideWorkingDirectories: true,
		},
		// By default, a command that runs in the sandbox skips the ask rule.
		sandbox: {...own.sandbox, autoAllowBashIfSandboxed: false},
	};
}

function listCommonFlags(plan: Plan, refused: readonly string[]): string[] {
	const {request, flags, consent, conversationFlags} = plan;
	const {values} = takeFlags(flags, ['--model', '--setting-sources']);
	const model = findPresentModel(request.transcript, values.get('--model'));
	const effort = findEffort(plan);
	const sources = consent.sources ?? values.get('--setting-sources');
	// The source's settings may hold a secret, which `ps` would show on a command line.
	const settings = join(request.folder, 'settings.json');
	writeWhole(settings, JSON.stringify(chooseSettings(plan, refused, effort !== undefined)));
	return [
		...['--print', '--no-session-persistence', ...conversationFlags],
		...['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
		...['--permission-mode', 'dontAsk', '--settings', settings],
		...(model ? ['--model', model] : []),
		...(effort ? ['--effort', effort] : []),
		...(sources === undefined ? [] : [`--setting-sources=${sources}`]),
		...pickFlags(flags, alwaysKept),
	];
}

/** A scribe that sends the source's own request, which the prompt cache can serve. */
export function flagsLikeSource(plan: Plan): string[] {
	const {request, flags} = plan;
	const hasPlugin = request.launch !== 'elsewhere' && !forbidsSideloading(request);
	return [
		...listCommonFlags(plan, refusalRules),
		...pickFlags(flags, shapingTheRequest),
		...(hasPlugin ? ['--plugin-dir', pluginPath(request.launch === 'receiver')] : []),
	];
}

/** A scribe with no tool but Read, and that only if its source has it. */
export function restrictedFlags(plan: Plan): string[] {
	const sourcesTools = pickFlags(plan.flags, ['--tools']).join(' ');
	const hasRead = plan.mayRead && (sourcesTools === '' || /\b(Read|default)\b/.test(sourcesTools));
	return [...listCommonFlags(plan, []), '--tools', hasRead ? 'Read' : '', '--disallowedTools', 'mcp__*'];
}
