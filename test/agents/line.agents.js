import {test} from 'vitest';
import {useInstalledPackage} from '../support/install.js';
import {followLine} from '../support/line-story.js';

const {cli} = useInstalledPackage('npm pack');

test(
	'in the installed package, a line goes from Claude to Codex, to Gemini and back, and carries a rule',
	{timeout: 600_000},
	() => followLine({cli, through: ['codex', 'gemini']}),
);
