import {farMessageOperations} from './far-messages.js';

/** What only another machine asks for. */
export const farOperations = {...farMessageOperations};
