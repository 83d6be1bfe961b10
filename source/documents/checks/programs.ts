// What a program is for, told by its name and arguments.
import {basename} from 'node:path';

/**
 * A `check` tests, builds or lints. A `read` only prints what is there. A `plain` step, such as `cd` or `echo`, is the
 * shell's own housekeeping. A `change` is known to alter things, and of an `other` nothing is known.
 */
export type Purpose = 'check' | 'read' | 'plain' | 'change' | 'other';

/** `runner` is the program with its subcommand, spelled one way: `pnpm run test` and `npm t` are both `npm test`. */
export type Program = {purpose: Purpose; runner: string; args: string[]};

const anyOf = (names: string) => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

const plain = anyOf(String.raw`cd pushd popd echo printf export unset set source \. true false : sleep exit wait trap
	ulimit umask shopt read local declare nvm`);
const readers = anyOf(String.raw`cat bat head tail [ef]?grep rg ag ls tree find fd wc sort uniq cut tr g?awk sed jq yq
	less more nl tac column diff cmp stat file du df pwd which type date ps pgrep lsof test \[ tee strings xxd od
	basename dirname realpath printenv uname whoami id hostname free uptime comm paste xargs
	readlink md5sum sha\d+sum shasum hexdump mdfind whereis netstat ss dig nslookup sw_vers man`);
const changers = anyOf('rm rmdir mv cp mkdir touch ln chmod chown kill pkill killall tar unzip patch git gh');
const gitReaders = anyOf(
	'status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file merge-base reflog check-ignore ls-remote for-each-ref show-ref diff-tree name-rev',
);
/** Subcommands that only list or print. */
const looking =
	/^(?:git (?:(?:stash|worktree|tag|remote|notes) (?:list|show|get-url)\b|(?:branch|tag|remote)(?: -(?:[arlv]+|-(?:show-current|all|sort=\S+|(?:list|contains|(?:no-)?merged)(?: \S+)?)))*$|config (?:--(?:get|list)|[\w.]+$))|gh (?:\w+ (?:view|list|diff|status|checks|watch)\b|search |api (?!.*(?: -[XfF]|--method|--field|mutation)))|(?:docker|podman|kubectl)(?: compose)? (?:ps|logs|images|inspect|get|describe)\b|(?:npm|pnpm|yarn|bun|pip3?|brew|go|cargo|mise) (?:ls|list|view|info|show|why|doc|env|version|tree|tasks|outdated)\b|curl (?!.*(?: -[a-zA-Z]*[XdFToO]|--(?:request|data|json|form|output|upload))))/;
const checkers = anyOf(String.raw`vitest jest mocha ava tap pytest py\.test unittest tox nox rspec phpunit pest phpstan
	psalm phpcs tsc tsgo vue-tsc svelte-check eslint oxlint stylelint markdownlint(?:-cli2?)? ruff mypy (?:based)?pyright
	flake8 pylint py_compile rubocop golangci-lint staticcheck shellcheck hadolint actionlint yamllint swiftlint ktlint
	gcc g\+\+ cc c\+\+ clang(?:\+\+|-tidy)? javac kotlinc rustc ctest ninja bats xcodebuild webpack`);
/** Programs that check under some subcommands, as `cargo test` does. */
const suites =
	anyOf(`cargo go dotnet deno swift mix zig dart flutter bazel biome playwright cypress vite next nuxt astro
	ng rails artisan manage.py terraform pre-commit forge cabal stack`);
const checkSubcommand = anyOf('test nextest build check clippy vet lint ci analyze compile validate credo');
/** Programs that run the project's own tasks by name. */
const taskRunners = anyOf('make gmake just task rake mvn mvnw gradle gradlew sbt turbo nx composer mise');
const packageManagers = anyOf('npm pnpm yarn bun');

const checkName =
	/(?:^|[^a-z])(?:tests?|specs?|lint|checks?|type-?check|types|tsc|build|compile|verify|validate|ci|e2e|coverage|vet|clippy|assemble|package|all|smoke)(?![a-z])/;
const changeName = /deploy|publish|release|migrat|seed|reset|install|push|upload|fix(?!ture)|update|clean/;
const changeFlag = /^(?:--(?:fix|write|apply|update|unsafe|bless|autocorrect|snapshot-update)|-u$)/;
const asksOnly = anyOf('--help --version --collect-only --co --list --listTests --init --showConfig');

/** Flags of package managers and task runners whose value is the next word, and is not the name of a task. */
const valuedFlag = anyOf('-C -f -F -w -pl --prefix --cwd --dir --filter --workspace --directory --project');

const wrappers = anyOf(
	'timeout gtimeout time env nice nohup sudo exec stdbuf npx bunx pnpx uvx xvfb-run cross-env dotenv rtk',
);
const wrapperPair =
	/^(?:(?:uv|poetry|pipenv|pdm|hatch|conda|pixi|coverage) run|(?:bundle|npm|pnpm|yarn) (?:exec|dlx)|bun x)$/;
const wrapperValuedFlag = anyOf('-n -u -k -s -p -e --package --with --extra --group --python --project --directory');
const settingOrDuration = /^(?:-|\w+=|[\d.]+[smh]?$)/;
const python = /^python[\d.]*$/;
const interpreters = anyOf(String.raw`(?:ba|z|da)?sh node tsx ts-node python[\d.]* ruby php perl`);

function dropOptions(words: string[]): string[] {
	let start = 0;
	while (settingOrDuration.test(words[start] ?? '')) start += wrapperValuedFlag.test(words[start] ?? '') ? 2 : 1;
	return words.slice(start);
}

/** The words of the program that does the work, without `timeout 60`, `npx`, `uv run` and the like. */
export function unwrap(words: string[]): string[] {
	const [first = '', second] = words;
	const name = basename(first);
	let inner: string[] = [];
	if (wrappers.test(name)) inner = dropOptions(words.slice(1));
	else if (/^(?:doppler|infisical|op) run$/.test(`${name} ${second}`) && words.includes('--'))
		inner = words.slice(words.indexOf('--') + 1);
	else if (wrapperPair.test(`${name} ${second}`)) inner = dropOptions(words.slice(2));
	else if (python.test(name) && second === '-m') inner = words.slice(2);
	return inner.length > 0 ? unwrap(inner) : words;
}

const isOperand = (word: string, index: number, words: string[]) =>
	!/^[-+]|^\w+=|^\d+$/.test(word) && !valuedFlag.test(words[index - 1] ?? '');

const withoutIndex = (words: string[], index: number) => words.filter((_, each) => each !== index);

const inKebabCase = (name: string) => name.replace(/[A-Z]/g, '-$&').toLowerCase();

function classifyPackageScript(manager: string, given: string[]): Program {
	const at = given.findIndex(isOperand);
	const word = given[at] ?? '';
	const args = withoutIndex(given, at);
	if (word === 'run' || word === 'run-script') return classifyPackageScript('npm', args);
	if (word === 'exec' || checkers.test(word) || suites.test(word))
		return classify(given.slice(word === 'exec' ? at + 1 : at));
	if (word === 'workspace') return classifyPackageScript(manager, ['--workspace', ...args]);
	const script = word === 't' ? 'test' : word;
	const isCheck =
		checkName.test(inKebabCase(script)) && !(given[0] === 'ci' && manager === 'npm' && given.length === 1);
	return {purpose: isCheck ? 'check' : 'other', runner: `npm ${script}`, args};
}

function classifyTasks(name: string, given: string[]): Program {
	const tasks = given.filter(isOperand).filter(task => task !== 'run' && task !== 'clean');
	const isDefault = !given.some(isOperand);
	const isCheck = isDefault || tasks.some(task => checkName.test(inKebabCase(task)));
	const runner = [name.replace(/(?<=mvn|gradle)w$/, ''), ...tasks].join(' ');
	return {purpose: isCheck ? 'check' : 'other', runner, args: given.filter(word => !tasks.includes(word))};
}

function classifyScript(name: string, args: string[]): Program {
	if (name === 'node' && args.includes('--test')) return {purpose: 'check', runner: 'node --test', args};
	const isInline = args.some(word => /^-[cep]?$|^--eval$/.test(word));
	const at = args.findIndex(isOperand);
	if (isInline || at < 0) return {purpose: 'other', runner: name, args};
	return classify([`./${args[at]}`, ...args.slice(at + 1)]);
}

function classifyReader(name: string, args: string[]): Purpose {
	const editsInPlace = name === 'sed' && args.some(word => /^-[a-zA-Z]*i|^--in-place/.test(word));
	const start = name === 'xargs' ? 0 : name === 'find' ? args.findIndex(word => word.startsWith('-exec')) + 1 : 0;
	const inner = (name === 'xargs' || start > 0) && dropOptions(args.slice(start).filter(word => word !== '{}'));
	const actsOnFiles = (inner && classify(inner).purpose !== 'read') || (name === 'find' && args.includes('-delete'));
	return editsInPlace || actsOnFiles ? 'change' : 'read';
}

function classify([path = '', ...args]: string[]): Program {
	const name = basename(path).replace(/@[\w.]+$/, '') || path;
	const as = (purpose: Purpose): Program => ({purpose, runner: name, args});
	const at = args.findIndex(isOperand);
	const subcommand = args[at] ?? '';
	const isOwnScript = /^\.|^scripts\//.test(path);
	if (name === '' || plain.test(name)) return as('plain');
	if (readers.test(name) && !isOwnScript) return as(classifyReader(name, args));
	if (name === 'git' && gitReaders.test(subcommand)) return {...as('read'), runner: `git ${subcommand}`};
	if (looking.test([name, ...args.slice(Math.max(0, at))].join(' '))) return as('read');
	if (changers.test(name)) return as('change');
	if (args.some(word => asksOnly.test(word))) return as('read');
	if (checkers.test(name)) return as('check');
	if (args.includes('--check') || (name === 'cmake' && args.includes('--build'))) return as('check');
	if (packageManagers.test(name)) return classifyPackageScript(name, args);
	if (taskRunners.test(name)) return classifyTasks(name, args);
	if (suites.test(name)) {
		const purpose = checkSubcommand.test(subcommand) ? 'check' : 'other';
		return {purpose, runner: `${name} ${subcommand}`, args: withoutIndex(args, at)};
	}
	if (interpreters.test(name)) return classifyScript(name, args);
	return as(path.includes('/') && checkName.test(name) ? 'check' : 'other');
}

export const classifyProgram = (words: string[]): Program => classify(unwrap(words));

/** Whether running it a second time could do no harm. */
export function isHarmless({purpose, runner, args}: Program): boolean {
	if (purpose === 'read' || purpose === 'plain') return true;
	const namesChange = changeName.test(runner.toLowerCase()) || args.some(word => changeFlag.test(word));
	const formats = args[0] === 'format' || args.includes('clean');
	return purpose === 'check' && !namesChange && !formats;
}
