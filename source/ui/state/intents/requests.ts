export type RequestIntent = {type: 'show-request'; session: string};
