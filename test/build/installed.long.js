import {testInstalledFrom} from '../support/installed-story.js';

testInstalledFrom('a git URL', 'tmux');
