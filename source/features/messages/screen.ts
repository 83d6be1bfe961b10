import {explain} from '../../errors.js';
import {qualify} from '../../model/address.js';
import type {ProjectApi} from '../../screen/project/api.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import type {Sending, StatePatch} from '../../screen/state/state.js';

/** One refusal does not keep the line from the others. If all refuse, the form comes back with the first cause. */
export async function send(api: ProjectApi, {to, text}: IntentNamed<'send'>): Promise<StatePatch> {
	const errors: unknown[] = [];
	// They go out together, so that a slow machine holds up no other's.
	const sendings = await Promise.all(
		to.map(async ({id, name, takesLines}, index): Promise<Sending> => {
			try {
				const {message} = await api.call('send', {session: id, text, asUser: takesLines});
				return {to: name, message: qualify(message.machine, message.id)};
			} catch (error) {
				errors[index] = error;
				return {to: name, refusal: explain(error).message};
			}
		}),
	);
	if (sendings.every(sending => 'refusal' in sending)) throw errors[0];
	return {notice: {text: '', follows: {sendings}}};
}
