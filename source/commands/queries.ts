// The entry of a small bundle, for the two commands that scripts and status lines run again and again.
import {runProgram} from './program.js';
import {start} from './start.js';

const commands = {list: () => import('./sessions/list.js'), search: () => import('./recall/search.js')};

export const main = (args: string[]) => start(args, () => runProgram(commands, args));
