import {explain} from '../../../errors.js';
import type {Machine} from '../../../store/machines.js';
import {connect} from './connection.js';
import {unreachable} from './failures.js';
import {requireSameMachine} from './identity.js';

const longestWait = 8000;

/** Whether a machine answers now, as `machine list` shows it. */
export async function reach(machine: Machine) {
	const signal = AbortSignal.timeout(longestWait);
	try {
		const {opened, close} = await connect(machine, signal);
		close();
		requireSameMachine(machine, opened);
		return {...machine, reachable: true, version: opened.version, problem: null};
	} catch (error) {
		const silence = unreachable(machine, `it gave no answer within ${longestWait / 1000} s`);
		const {code, message, hint} = signal.aborted ? silence : explain(error);
		return {...machine, reachable: false, version: null, problem: {code, message, hint}};
	}
}
