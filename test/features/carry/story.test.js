import {test} from 'vitest';
import {carryThereAndBack} from '../../support/carry-story.js';
import {useInstalledPackage} from '../../support/install.js';

const {cli} = useInstalledPackage('npm pack');

test('in the installed package, a fork with uncommitted work goes to a second home and comes back', () =>
	carryThereAndBack(cli));
