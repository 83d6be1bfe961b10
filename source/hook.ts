import {loadProgram} from './store/program-loader.js';

const args = process.argv.slice(2);

void loadProgram('hooks', args[1] ?? '', args[0] ?? '', true).main(args);
