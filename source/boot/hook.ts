import {loadHooks} from './load-program.js';

const args = process.argv.slice(2);

void loadHooks(args).main(args);
