export type ReadingIntent = {type: 'diff'; session: string};
