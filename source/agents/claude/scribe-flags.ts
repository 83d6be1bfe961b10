// The command lines of a scribe.

import {readText} from '../../system/files.js';
import type {ScribeRequest} from '../scribe.js';
import {pickFlags, takeFlags} from './flags.js';
import {pluginPath} from './plugin.js';
import {forbidsSideloading} from './policy.js';
import {findPresentModel} from './present-state.js';
import {loadAnchoredSettings} from './restrictions.js';
import {readingTools, refusalRules} from './scribe-tools.js';
import type {ClaudeSettings} from './settings.js';

/** The source's flags that every scribe keeps: how its model runs, and what it may read. */
const alwaysKept = `--effort --fallback-model --betas --autocompact --setting-sources --restricted --add-dir
	--disallowedTools --disallowed-tools --agent --agents`.split(/\s+/);

/** The source's flags that shape the tools and the system prompt. An allow rule can bring a tool in, and loses to a refusal. */
const shapingTheRequest = `--system-prompt --system-prompt-file --append-system-prompt --append-system-prompt-file
	--system-prompt-snapshot --exclude-dynamic-system-prompt-sections --tools --allowedTools --allowed-tools --mcp-config
	--strict-mcp-config --plugin-dir --plugin-url --disable-slash-commands --chrome --no-chrome --brief`.split(/\s+/);

/** Of a session that was started elsewhere, only the flags that restrict it are recorded. Linux shows all while it runs. */
function readSourceFlags({args, launch, pid}: ScribeRequest): readonly string[] {
	if (launch !== 'elsewhere' || pid === undefined) return args;
	const commandLine = readText(`/proc/${pid}/cmdline`)?.split('\0').slice(1, -1) ?? [];
	return [...args, ...commandLine];
}

/** No hook of the user's runs for a scribe, such as one that commits on `Stop`. */
const withoutHooks = (settings: ClaudeSettings) => ({...settings, disableAllHooks: true});

const withRefusals = (settings: ClaudeSettings) => ({
	...settings,
	permissions: {...settings.permissions, ask: [...(settings.permissions?.ask ?? []), ...refusalRules]},
	// By default, a command that runs in the sandbox skips the ask rule.
	sandbox: {...settings.sandbox, autoAllowBashIfSandboxed: false},
});

/** `likeSource` sends the source's own request, which the prompt cache can serve. `restricted` has only tools that read. */
export function chooseScribeFlags(request: ScribeRequest): {likeSource: string[]; restricted: string[]} {
	const flags = readSourceFlags(request);
	const {values} = takeFlags(flags, ['--model', '--settings']);
	const settings = withoutHooks(loadAnchoredSettings(values.get('--settings'), request.cwd));
	const model = findPresentModel(request.transcript, values.get('--model'));
	const common = [
		...['--print', '--resume', request.conversation, '--fork-session', '--no-session-persistence'],
		...['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
		...['--permission-mode', 'dontAsk'],
		...(model ? ['--model', model] : []),
		...pickFlags(flags, alwaysKept),
	];
	const hasPlugin = request.launch !== 'elsewhere' && !forbidsSideloading(request);
	const plugin = hasPlugin ? ['--plugin-dir', pluginPath(request.launch === 'receiver')] : [];
	return {
		likeSource: [
			...common,
			...pickFlags(flags, shapingTheRequest),
			...plugin,
			...['--settings', JSON.stringify(withRefusals(settings))],
		],
		restricted: [
			...common,
			...['--tools', readingTools.join(','), '--disallowedTools', 'mcp__*'],
			...['--settings', JSON.stringify(settings)],
		],
	};
}
