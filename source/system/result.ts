/** What came of asking another program. A caller must look at `ok` before it can reach the value. */
export type Result<Value> = {ok: true; value: Value} | {ok: false; reason: string};

export const succeed = <Value>(value: Value): Result<Value> => ({ok: true, value});

export const fail = (reason: string): Result<never> => ({ok: false, reason});
