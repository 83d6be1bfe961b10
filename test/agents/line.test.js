import {test} from 'vitest';
import {useInstalledPackage} from '../support/install.js';
import {followLine} from '../support/line-story.js';

const {cli} = useInstalledPackage('npm pack');

test('in the installed package, a line goes from Claude to Codex and back, and carries a rule', () =>
	followLine({cli, through: ['codex']}));
