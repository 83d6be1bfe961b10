export type ReadingIntent = {type: 'diff'; session: string} | {type: 'view'; handoff: string};
