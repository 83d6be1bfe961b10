import {testInstalledFrom} from '../support/installed-story.js';

testInstalledFrom('npm pack', 'background');
