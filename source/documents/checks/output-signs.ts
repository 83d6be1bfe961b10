// What the output of test runners, compilers and linters says of how they ended.
import {withoutColours} from '../../text/printable.js';

const anyLine = (patterns: RegExp[]) => new RegExp(patterns.map(({source}) => source).join('|'));

/** A tool's own statement that it failed. */
const failure = anyLine([
	// Counts, as in "Tests: 2 failed", "=== 1 failed, 3 passed", "3 examples, 1 failure" and "Found 2 errors".
	/^(?:[=✖✗×❌ ]*|(?:Tests?|Test (?:Files|Suites)|Suites|Specs|Errors|Results?|Summary|Snapshots):? +|Found )(?:\d+ [a-z ]{1,20}[,|;] *)*[1-9][\d,]* (?:tests? |specs? |checks? |suites? )?(?:failed|failing|fail|failures?|errors?)\b/,
	/^(?:\[\w+\] )?(?:Tests run|Tests|Total tests): \d+.*\b(?:Failures|Errors|Failed): [1-9]/,
	/^[#ℹ] (?:fail|cancelled) [1-9]|^not ok \d+(?!.*# (?:TODO|SKIP))/,
	/^(?:--- )?FAIL(?:ED|URES?)?(?:$|[\s:!])|^\(fail\) |^Failed! |^ERRORS!|\.\.\. (?:FAILED|FAIL|ERROR)$|::\S+ (?:FAILED|ERROR)\b/,
	/^test result: FAILED|^=+ (?:FAILURES|ERRORS) =+$|^⎯+ (?:Failed|Unhandled) |^✖ failing tests|^Failed examples:|^The following tests FAILED/,
	/^ERROR (?:collecting |\S+\.py\b)|^=* ?no tests ran|^No test(?:s| files) found, exiting with code 1/,
	/BUILD FAIL(?:ED|URE)|^Build (?:FAILED|failed)|\*\* (?:TEST|ARCHIVE|TEST BUILD) FAILED|^Failed to compile|^error during build|COMPILATION ERROR|\[build failed\]/,
	// Compilers and linters.
	/\berror (?:TS|CS|MSB|NU)\d+|^error\[E\d+\]|^error: (?:could not compile|test failed|aborting|script ".*" exited|[Rr]ecipe .* failed)/,
	/^\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b|^\d+:\d+ +error |^collect2: error|^\S+\.go:\d+:\d+: |^\S+\.py:\d+:\d+: [EF]\d+ /,
	/^✖ \d+ problems? \([1-9]|^[1-9]\d* issues?:$|Some errors were emitted|\b[1-9]\d* offenses? detected|^ESLint found too many/,
	/Code style issues found|\d files? would be reformatted|^\[ERROR\] Found \d|^svelte-check found [1-9]|^Diff in \S+:\d+/,
	/^ERROR: Coverage for |\.{5}Failed$/,
	// The programs that run them.
	/^g?make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\))|^ninja: build stopped|^npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM_|^error Command failed/,
	/^ERROR:? +(?:task|run) failed|^task: Failed to run|^rake aborted!|^Exit status [1-9]|^Failed: +\S+#/,
]);

/** An error, which a passing test may print too. */
const trouble = anyLine([
	/^(?:Uncaught |E +)?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|^Traceback \(most recent|^panic: |panicked at |^Exception in thread/,
	/^(?:error|fatal|ERROR|FATAL|Fatal error)\b[:! ]|^\[ERROR\]|^[✗✘✕×✖❌] (?!\d+ problems? \(0)|^● (?:.* › |Test suite failed|Validation Error)|\b[1-9]\d* (?:failed|failing)\b/,
	/: (?:command )?not found$|command not found: |: No such file or directory$|No module named |^Segmentation fault|^Killed$|^Terminated$/,
	/code: 'ERR_ASSERTION'/,
]);

/** The name of a test that passed may hold any words. */
const passedTest = /^(?:[✓✔√] |ok \d|# Subtest|\(pass\)|PASS |--- PASS|=== RUN)|\.\.\. ok$|::\S+ PASSED/;

export type Success = {
	pattern: RegExp;
	/** A `whole` sign speaks for a whole run. A `part` speaks for one package or half of a summary, and a `build` for no test. */
	extent: 'whole' | 'part' | 'build';
	/** The runner that prints it, if only one does. */
	runner?: string;
	/** What stands in its place when a part fails. A search that would not pass this on may have hidden a failure. */
	opposite?: string;
};

const successes: Success[] = [
	{extent: 'whole', runner: 'vitest', pattern: /^Test Files +[1-9]\d* passed/},
	{extent: 'whole', runner: 'jest', pattern: /^Test Suites: +(?:\d+ skipped, )?[1-9]\d* passed/},
	{extent: 'whole', runner: 'pytest', pattern: /^=* ?[1-9]\d* passed(?:, \d+ [a-z ]+)* in [\d.]+ ?s/},
	{extent: 'whole', runner: 'node --test', pattern: /^[#ℹ] fail 0$/},
	{extent: 'whole', runner: 'rspec', pattern: /^[1-9]\d* examples?, 0 failures(?!.*error)/},
	{extent: 'whole', pattern: /^Tasks: +(?<tasks>[1-9]\d*) successful, \k<tasks> total/},
	{extent: 'whole', runner: 'mypy', pattern: /^Success: no issues found/},
	{extent: 'whole', pattern: /^All checks passed!|^0 issues\.$|^0 errors, \d+ warnings|no offenses detected/},
	{
		extent: 'whole',
		pattern:
			/BUILD SUCCESS|\*\* TEST (?:EXECUTE )?SUCCEEDED|^Test Suite '(?:All|Selected) tests' passed|^\S Test run with [1-9].* passed|^100% tests passed|^OK \(\d+ tests?, |^\[OK\] No errors/,
	},
	{
		extent: 'whole',
		pattern: /^0 fail$|^[1-9]\d* (?:tests?|runs), (?:\d+ assertions, )?0 failures|^ok \| \d+ passed \| 0 failed/,
	},
	{
		extent: 'whole',
		pattern: /No ESLint warnings or errors|^All matched files use Prettier|^svelte-check found 0 errors/,
	},
	{
		extent: 'part',
		runner: 'cargo test',
		pattern: /^test result: ok\. [1-9]/,
		opposite: 'test result: FAILED. 1 failed',
	},
	{extent: 'part', runner: 'go test', pattern: /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?! \[no tests)/, opposite: 'FAIL'},
	{extent: 'part', runner: 'mocha', pattern: /^[1-9]\d* passing\b/, opposite: '1 failing'},
	{
		extent: 'part',
		pattern: /^(?:Tests:? +)?(?:\d+ (?:skipped|todo), )*[1-9][\d,]* (?:tests? )?passed\b|^All (?:\d+ )?tests passed/,
	},
	{extent: 'part', pattern: /^OK(?: \((?:skipped|expected failures)=.*\))?$|^Passed! +- Failed: +0/},
	{extent: 'part', pattern: /^Checked \d+ files? in .*(?:No fixes applied|Fixed \d+)|^✖ \d+ problems? \(0 errors/},
	{
		extent: 'build',
		pattern:
			/^Finished .*target\(s\) in|^✓ built in |^Build succeeded|^Build complete!|[Cc]ompiled successfully|\*\* (?:TEST )?BUILD SUCCEEDED|^[○●ƒλ] +\((?:Static|SSG|Dynamic)\)/,
	},
];

/** A runner says that it found no test. One with several parts says so of each that has none. */
const noTests =
	/^(?:running|Ran|Executed|collected) 0 (?:tests|items)|^test result: ok\. 0 passed|\[no tests? (?:files|to run)\]|^No test(?:s| files) found|^0 (?:passing|examples|pass$)|^[#ℹ] tests 0$|Test run with 0 tests/;
const someTests =
	/^(?:running|Ran|Executed) [1-9]\d* tests?|^--- PASS|Test run with [1-9]|^(?:Tests:? +)?[1-9]\d* pass/;

const anySuccess = anyLine(successes.map(({pattern}) => pattern));
/** Every sign has one of these in it, and most lines of output have none. */
const telltale =
	/fail|err|pass|ok\b|succe|found|issue|exception|traceback|panic|fatal|\*\*\*|[✗✘✕×✖❌●]|:\d+:|offense|reformat|cancel|built|build|finished|checked|prettier|elifecycle|abort|no such|no module|no test|segm|killed|terminated|exit status|diff in|\d (?:test|item|example)|tests 0|[○ƒλ]/i;
/** What turbo, pnpm and docker put before each line. */
const linePrefix = /^(?:[@\w/.-]+:[a-z][\w:-]*: |[\w/.-]+ (?:test|build|lint|typecheck)[\w:-]*: |#\d+ [\d.]+ )\s*/;
const longestLine = 300;

export type Signs = {
	/** A tool says that it failed. */
	failed: boolean;
	/** The same, with no success after it. */
	endsFailed: boolean;
	/** There is an error with no success after it. */
	endsInTrouble: boolean;
	/** It says that it found no test, and nothing says that it ran one. */
	ranNoTests: boolean;
	successes: Success[];
};

export function readSigns(output: string): Signs {
	const signs: Signs = {failed: false, endsFailed: false, endsInTrouble: false, ranNoTests: false, successes: []};
	let ranTests = false;
	for (const raw of withoutColours(output).split(/[\r\n]+/)) {
		const start = raw.slice(0, longestLine);
		if (!telltale.test(start)) continue;
		const line = start.trim().replace(linePrefix, '');
		const isPassedTest = passedTest.test(line);
		if (!isPassedTest && noTests.test(line)) signs.ranNoTests = true;
		else if (someTests.test(line)) ranTests = true;
		if (!isPassedTest && failure.test(line)) {
			signs.failed = true;
			signs.endsFailed = true;
		} else if (!isPassedTest && trouble.test(line)) {
			signs.endsInTrouble = true;
		} else if (anySuccess.test(line)) {
			const success = successes.find(({pattern}) => pattern.test(line));
			if (success) signs.successes.push(success);
			if (success?.opposite) ranTests = true;
			// A count of passes may follow the count of failures, in the same summary.
			if (success?.extent !== 'part' || success.opposite) signs.endsFailed = false;
			if (success?.extent !== 'build') signs.endsInTrouble = false;
		}
	}
	return {...signs, ranNoTests: signs.ranNoTests && !ranTests};
}
