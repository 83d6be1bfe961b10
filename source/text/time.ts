export const minute = 60_000;
export const hour = 60 * minute;
export const day = 24 * hour;

/** How long ago, in the largest whole unit, such as `5m` or `2d`. */
export function age(since: number, now: number): string {
	const elapsed = now - since;
	if (elapsed < minute) return 'now';
	if (elapsed < hour) return `${Math.floor(elapsed / minute)}m`;
	if (elapsed < day) return `${Math.floor(elapsed / hour)}h`;
	return `${Math.floor(elapsed / day)}d`;
}

const twoDigits = (value: number) => String(value).padStart(2, '0');

export function localDate(time: number): string {
	const date = new Date(time);
	return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The time of day, with the date unless it is today's. */
export function clock(time: number, now: number): string {
	const date = new Date(time);
	const prefix = localDate(time) === localDate(now) ? '' : `${localDate(time)} `;
	return `${prefix}${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Whether `time` is less than `span` ago. A future time is not, so a clock that is set back cannot prolong a wait. */
export const isWithin = (span: number, time: number, now: number) => time <= now && now - time < span;
