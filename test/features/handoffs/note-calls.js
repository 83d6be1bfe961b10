import {callIn, forklineTool, noticeMark} from '../../support/script.js';

export const put = (app, name, text) => callIn(app, name, forklineTool('handover_put', {text}));
export const get = (app, name) => callIn(app, name, forklineTool('handover_get'));

let serial = 0;
/** How often the model has been told in this conversation that a note is waiting. */
export async function notices(app, name) {
	const cue = `probe ${++serial}.`;
	await app.json('send', name, cue);
	const {all} = await app.model.received(cue);
	await app.session(name, 'idle');
	return all.split(noticeMark).length - 1;
}
