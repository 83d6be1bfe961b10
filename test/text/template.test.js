import {execFileSync} from 'node:child_process';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {quoteForShell} from '../../source/text/template.js';

// Codex stores a hash of its hook's command, and asks the user again if the command changes.
test.each([
	['checkout', 'checkout'],
	['修复-2', '修复-2'],
	['/home/josé/.local/state/forkline/runtime/node', '/home/josé/.local/state/forkline/runtime/node'],
	['/Users/Ann Lee/.config/forkline', "'/Users/Ann Lee/.config/forkline'"],
])('%s is typed as %s', (word, typed) => {
	expect(quoteForShell(word)).toBe(typed);
});

test('a shell reads each quoted word back as it was', () => {
	const words = fc.sample(fc.string({unit: fc.constantFrom(...'aC é\n\t\'"\\$`!*?~#&;|<>(){}[],:=@%')}), 500);
	const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteForShell).join(' ')}`]);
	expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
});
