import {ForklineError} from '../../errors.js';
import type {Machine} from '../../store/machines.js';
import {type FarApi, withFarApi} from './far-api.js';

/** How many seconds a list waits for a machine, before it falls back on what was last known. */
const listPatience = 5;

export function askPromptly<T>(machine: Machine, step: (api: FarApi) => Promise<T>): Promise<T> {
	const cause = `${machine.name} gave no answer within ${listPatience} s`;
	let timer: NodeJS.Timeout | undefined;
	const late = new Promise<never>((_, reject) => {
		timer = setTimeout(() => reject(new ForklineError('unreachable', cause, 'try again')), listPatience * 1000);
	});
	return withFarApi(machine, api => Promise.race([step(api), late])).finally(() => clearTimeout(timer));
}
