import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {decideOutcome} from '../../../source/documents/checks/outcome.js';
import {joinLines} from '../../../source/documents/checks/shell.js';

const decide = (command, output = '', exitCode = 0) =>
	decideOutcome({command, output, exitCode, outcome: exitCode ? 'failed' : 'passed'}).outcome;

/** What each program printed in a real run, passing and failing. The middle of a long output is cut. */
const realRuns = JSON.parse(readFileSync(new URL('real-outputs.json', import.meta.url), 'utf8'));

test.each(realRuns)('real output of $command, exit $exitCode', ({command, exitCode, output}) => {
	const truth = exitCode ? 'failed' : 'passed';
	expect(decide(command, output, exitCode)).toBe(truth);
	// Make prints the same whether or not it has come to its end.
	const piped = command === 'make' && !exitCode ? 'hidden' : truth;
	expect(decide(`cd api && CI=1 ${command} 2>&1 | tail -40`, output)).toBe(piped);
	expect(decide(`timeout 60 ${command}; echo "exit: $?"`, `${output}\nexit: ${exitCode}`)).toBe(truth);

	const lines = output.split('\n');
	const wrong = exitCode ? 'passed' : 'failed';
	for (let count = 1; count <= lines.length; count++) {
		const [start, end] = [lines.slice(0, count), lines.slice(-count)].map(part => part.join('\n').trimEnd());
		expect(decide(`${command} 2>&1 | head -${count}`, start), start).not.toBe(wrong);
		expect(decide(`${command} 2>&1 | tail -${count}`, end), end).not.toBe(wrong);
	}
	for (const word of ['pass', 'ok', 'Tests', 'nothing']) {
		const found = lines.filter(line => line.includes(word));
		expect(decide(`${command} 2>&1 | grep ${word}`, found.join('\n'), found.length > 0 ? 0 : 1)).not.toBe(wrong);
	}
});

test.each([
	['bundle exec rspec', '12 examples, 0 failures', '12 examples, 1 failure'],
	['vendor/bin/phpunit', 'OK (3 tests, 5 assertions)', 'FAILURES!\nTests: 3, Assertions: 5, Failures: 1.'],
	['dotnet test', 'Passed!  - Failed:     0, Passed:     3', 'Failed!  - Failed:     1, Passed:     2'],
	['./gradlew test', 'BUILD SUCCESSFUL in 2s', '3 tests completed, 1 failed\nBUILD FAILED in 2s'],
	['mvn verify', '[INFO] BUILD SUCCESS', '[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0'],
	['golangci-lint run', '0 issues.', '3 issues:\n* errcheck: 3'],
	['make lint', '0 issues.', '3 issues:\nERROR task failed'],
	['go test ./...', 'ok  \tshop/cart\t0.01s', '--- FAIL: TestCart (0.00s)\nok  \tshop/tax\t0.01s'],
	['npx playwright test', '  5 passed (3.1s)', '  1 failed\n    cart.spec.ts:3:1 › adds\n  4 passed (3.1s)'],
	['bun test', ' 3 pass\n 0 fail', ' 2 pass\n 1 fail'],
	['pnpm turbo test', 'web:test:  Test Files  2 passed (2)', 'web:test:  Test Files  1 failed | 1 passed (2)'],
	['npm run build', '✓ built in 1.2s', '✓ Compiled successfully\nFailed to compile.'],
])('summaries of %s', (command, passing, failing) => {
	for (const ending of [' 2>&1 | tail -5', '; echo done', ' || true']) {
		expect(decide(command + ending, passing)).toBe('passed');
		expect(decide(command + ending, failing)).toBe('failed');
		expect(decide(command + ending, 'working')).toBe('hidden');
	}
});

test.each([
	['set -o pipefail; make test | tail', '', 0, 'passed'],
	['set -euo pipefail\nmake test | tail\necho done', 'done', 0, 'passed'],
	['set -o pipefail; make test | head -1', 'a', 141, 'hidden'],
	['(set -o pipefail); make test | tail', '', 0, 'hidden'],
	['bash -o pipefail -c "make test | tail"', '', 0, 'passed'],
	['timeout 9 bash -lc "make test | tail"', '', 0, 'hidden'],
	["bash <<'END'\nmake test\necho done\nEND", 'done', 0, 'hidden'],
	["cat > a.txt <<'END'\na | b; c\nEND\nmake test", '', 0, 'passed'],
	['pytest -k "a | b; c"', '', 0, 'passed'],
	['make test &', '', 0, 'hidden'],
	['! make test', '', 0, 'hidden'],
	['make test || exit 1; echo done', 'done', 0, 'passed'],
	['for d in a b; do make -C $d test; done', '', 0, 'hidden'],
	['out=$(make test); echo "$out"', '', 0, 'hidden'],
	['make test | tail; echo $?', '0', 0, 'hidden'],
	[`make test | tail; echo "rc=\${PIPESTATUS[0]}"`, 'rc=2', 0, 'failed'],
	['make test && echo YES || echo NO', 'YES', 0, 'passed'],
	['make test && echo YES || echo NO', 'NO', 0, 'failed'],
	['make test | tail && echo OK', 'OK', 0, 'hidden'],
	['make test; echo "All tests passed"', 'All tests passed', 0, 'hidden'],
	['make test "unclosed', '3 passed', 0, 'hidden'],
	['npm test | grep FAIL', '', 1, 'hidden'],
	['npm test | grep FAIL', 'FAIL cart.test.js', 0, 'failed'],
	['npm test > out.log 2>&1; tail out.log', '3 passed', 0, 'passed'],
	['npm test > /dev/null; cat old.log', '3 passed', 0, 'hidden'],
	['npm run lint | tail; npm test | tail', '3 passed', 0, 'hidden'],
	['cargo test | tail -1', 'Finished `test` profile target(s) in 1s', 0, 'hidden'],
	['npm run typecheck 2>&1 | tail', '> shop@1.0.0 typecheck\n> tsc --noEmit', 0, 'passed'],
	['timeout 5 tsc | tail', '', 0, 'hidden'],
	['./test.sh', 'Tests: 2 failed, 1 passed', 0, 'failed'],
	['cat test.log | tail', 'FAIL cart.test.js', 0, 'hidden'],
	['grep FAIL test.log', 'FAIL cart.test.js', 0, 'passed'],
	['git commit -m "Mend what failed"', '[main 1234567] Mend what failed', 0, 'passed'],
])('%j, printing %j with exit %i, is %s', (command, output, exitCode, outcome) => {
	expect(decide(command, output, exitCode)).toBe(outcome);
});

test('an unfinished run has no outcome, whatever it printed', () => {
	expect(decideOutcome({command: 'npm test', outcome: 'unfinished', output: '3 passed'}).outcome).toBe('unfinished');
});

test('however the real shell is made to wrap a silent failure, it is never called passed', () => {
	const wrappers = [
		inner => `${inner} | cat`,
		inner => `${inner}; true`,
		inner => `${inner} || true`,
		inner => `${inner} && echo OK`,
		inner => `${inner}; echo $?`,
		inner => `${inner}; echo PASS`,
		inner => `${inner}; exit $?`,
		inner => `( ${inner} )`,
		inner => `{ ${inner}; }`,
		inner => `set -e; ${inner}`,
		inner => `set -o pipefail; ${inner}`,
		inner => `true || ${inner}`,
		inner => `if ${inner}; then true; fi`,
		inner => `{ ${inner}; } & wait`,
	];
	fc.assert(
		fc.property(fc.array(fc.constantFrom(...wrappers), {maxLength: 5}), chosen => {
			const command = chosen.reduce((inner, wrap) => wrap(inner), 'pytest');
			const {stdout, status} = spawnSync('bash', ['--norc', '-c', `pytest() { return 1; }; ${command}`], {
				encoding: 'utf8',
				env: {PATH: process.env.PATH},
			});
			expect(decide(command, stdout, status), command).not.toBe('passed');
		}),
		{numRuns: 300, seed: 1},
	);
});

test('any text is decided without an error', () => {
	const piece = fc.constantFrom(
		...'npm| test|\n|(|)|"|$(|`|<<E|&&|;|bash -c |echo $?|timeout |&|{ |}|run'.split('|'),
		'|',
	);
	fc.assert(
		fc.property(fc.array(piece, {maxLength: 14}), fc.string(), (pieces, output) => {
			expect(['passed', 'failed', 'hidden']).toContain(decide(pieces.join(''), output));
		}),
		{numRuns: 2000, seed: 1},
	);
});

test.each([
	['./scripts/check.sh', ' 40 pass\n 2 fail\nRan 42 tests across 3 files.', 'failed'],
	[
		'next build | tail',
		' ✓ Compiled successfully\n○  (Static)  prerendered\n●  (SSG)     prerendered as HTML',
		'passed',
	],
	['xcodebuild -scheme Shop build | tail', '** BUILD SUCCEEDED **', 'passed'],
	['npx playwright test | grep passed', '  20 passed (31.2s)', 'passed'],
	['pytest -k nothing | tail', 'no tests ran in 0.01s', 'failed'],
	['pnpm lint 2>&1 | tail', '> shop@1.0.0 lint /shop\n> oxlint src', 'passed'],
	[
		'pnpm lint 2>&1 | tail',
		'> shop@1.0.0 lint /shop\n> oxlint src\n ELIFECYCLE  Command failed with exit code 1.',
		'failed',
	],
])('%j, printing %j with exit 0, is %s', (command, output, outcome) => {
	expect(decide(command, output)).toBe(outcome);
});

test('a command that is put on one line does in a real shell what it did', () => {
	const lines = ['# a comment', 'echo a', 'echo "b # c" # d', 'echo e &&', 'echo f \\', 'echo g |', 'cat', '', 'true;'];
	const print = command => spawnSync('bash', ['-c', command], {encoding: 'utf8', input: ''}).stdout;
	expect(joinLines('# Run the tests\nnpm test\n')).toBe('npm test');
	fc.assert(
		fc.property(fc.array(fc.constantFrom(...lines), {minLength: 1, maxLength: 5}), chosen => {
			const command = [...chosen, 'echo end'].join('\n');
			const joined = joinLines(command);
			fc.pre(joined !== undefined);
			expect([joined.includes('\n'), print(joined)]).toEqual([false, print(command)]);
		}),
		{numRuns: 60},
	);
});
