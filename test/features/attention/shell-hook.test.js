import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {checkout} from '../../support/world.js';

const {hooks} = JSON.parse(readFileSync(join(checkout, 'assets/plugin/hooks/hooks.json'), 'utf8'));
const [hook] = hooks.PreToolUse.find(({matcher}) => matcher === 'Bash').hooks;

/** What the hook hands to its program, for which `cat` stands in. */
function runHook(input) {
	const {status, stdout} = spawnSync(hook.command, [...hook.args.slice(0, 2), 'cat'], {input, encoding: 'utf8'});
	return {status, stdout};
}

test('the hook on shell commands starts its program only for the one that it may allow', () => {
	const own = JSON.stringify({tool_input: {command: 'forkline autoclear now', description: '%s \\n $(true)'}});
	expect(runHook(own)).toEqual({status: 0, stdout: own});
	expect(runHook(JSON.stringify({tool_input: {command: 'echo "$PWD"'}}))).toEqual({status: 0, stdout: ''});
});
