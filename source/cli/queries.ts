// The entry of a small bundle, for the two commands that scripts and status lines run again and again.
import {runProgram} from './program.js';
import {start} from './start.js';

const queries = {
	list: async () => (await import('../features/overview/list.js')).list,
	search: async () => (await import('../features/recall/search.js')).searchCommand,
};

export const main = (args: string[]) => start(() => runProgram({commands: {queries}, commandGroups: {}}, args));
