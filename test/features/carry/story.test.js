import {test} from 'vitest';
import {carryThereAndBack} from '../../support/carry-story.js';

test('a fork with uncommitted work goes to a second home and comes back', () => carryThereAndBack());
