import {expect, test} from 'vitest';
import {read} from '../../source/agents/draft.js';

const rule = '─'.repeat(20);
const faint = text => `\u001b[2m${text}\u001b[0m`;
const shaded = (...lines) => ['▄'.repeat(20), ...lines, '▀'.repeat(20), ' workspace'];

test.each([
	['a suggestion', ['❯ Begin.', rule, `❯ ${faint('Try "add refunds"')}`, rule, '  auto mode on'], ''],
	['two lines', [rule, '❯ one', '  two', rule], 'one\n  two'],
	['a shell command', [rule, '! ls', rule], 'ls'],
	['a stash', ['   draft stashed', rule, '❯ ', rule], 'stashed'],
	['a dialog', ['❯ Begin.', rule, ' Do you want to proceed?', ' ❯ 1. Yes'], undefined],
	["Codex's hint", ['› Begin.', rule, `› ${faint('Ask Codex to do anything')}`, rule, '  GPT-5.5'], ''],
	['Codex with no border', ['› Begin.', '', '› one', '', '  two', '', '  GPT-5.5'], 'one\n\n  two'],
	['the same, empty', ['› Begin.', '', `› ${faint('Ask Codex')}`, '', '  GPT-5.5'], ''],
	["Gemini's hint", [...shaded(' > Begin.'), ...shaded(' >   Type your message or @path/to/file')], ''],
	["Gemini's draft", shaded(' > one'), 'one'],
	['a framed draft', [`╭${rule}╮`, '│ > one   │', `╰${rule}╯`], 'one'],
])('the draft on a screen with %s', (_name, lines, draft) => {
	expect(read(lines.join('\n'))).toBe(draft);
});
