export type RequestDialog = {kind: 'request'; session: string};
