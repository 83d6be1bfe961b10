/** What a check of `doctor` found. `repair` is given a folder that holds a backup, and may put more in it. */
export type Finding = {
	status: 'ok' | 'warning' | 'problem';
	detail: string;
	hint?: string;
	repair?: (backup: string) => unknown;
};

export const ok = (detail: string): Finding => ({status: 'ok', detail});

export const warning = (detail: string, hint: string, repair?: Finding['repair']): Finding => ({
	status: 'warning',
	detail,
	hint,
	repair,
});
