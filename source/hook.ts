import {loadProgram} from './boot/program-loader.js';

const args = process.argv.slice(2);

const [role, state = '', , event] = args;

// Each event runs other code, so each has its own cache.
void loadProgram('hooks', state, [role, event].filter(Boolean).join('.'), true).main(args);
