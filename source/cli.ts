#!/usr/bin/env node
import {stateHome} from './store/home.js';
import {loadProgram} from './store/program-loader.js';

const args = process.argv.slice(2);
const name = args.length === 0 ? 'screen' : (args.find(argument => argument !== '--json') ?? 'list');
// Other commands borrow the cache of `list`, so that one that only reads writes nothing.
const isCommon = ['screen', 'list', 'new', 'open', 'send', 'fork', 'mcp'].includes(name);

void loadProgram('commands', process.env.FORKLINE_PLUGIN_STATE || stateHome(), isCommon ? name : 'list', isCommon).main(
	args,
);
