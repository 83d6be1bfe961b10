import {loadHooks} from './boot/programs.js';

const args = process.argv.slice(2);

void loadHooks(args).main(args);
