import type {Command} from 'commander';
import {connect} from '../api/ssh/connection.js';
import {changeMachines, readMachines} from '../store/machines.js';
import {openProject} from '../store/project.js';
import {print} from './shared/output.js';

async function add(name: string, destination: string, options: {path?: string}): Promise<void> {
	const project = openProject();
	const link = await connect({name, destination, path: options.path ?? project.root});
	link.close();
	const {root, machine} = link.opened;
	const path = root ?? project.root;
	await changeMachines(project, machines => [...machines, {name, destination, path, id: machine.id}]);
	await print({machines: readMachines(project)}, `Added ${name}`);
}

export function define(command: Command): void {
	command.description("this project's other machines");
	command
		.command('add')
		.description('check a machine, and add it')
		.argument('<name>')
		.argument('<destination>', 'as you would give it to ssh')
		.option('--path <folder>', "this project's folder there")
		.action(add);
}
