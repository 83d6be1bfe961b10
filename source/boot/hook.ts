import {runHooks} from './load-program.js';

void runHooks(process.argv.slice(2));
