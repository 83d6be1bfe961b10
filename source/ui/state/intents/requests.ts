import type {Answer} from '../../../model/requests/request.js';

/** `name` is the session's. */
type Named = {session: string; name: string; request: string};

export type RequestIntent = (Named & {type: 'show-request'}) | (Named & {type: 'answer-request'; answer: Answer});
