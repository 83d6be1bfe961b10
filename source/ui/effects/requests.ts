import type {ProjectApi} from '../../api/project-api.js';
import type {RequestIntent} from '../state/intents/requests.js';
import type {Intent, StatePatch} from '../state/state.js';

const types = ['show-request'];

export const isRequestIntent = (intent: Intent): intent is RequestIntent => types.includes(intent.type);

export async function performOnRequest(_api: ProjectApi, _intent: RequestIntent): Promise<StatePatch> {
	return {};
}
