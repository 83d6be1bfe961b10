export const minute = 60_000;
export const hour = 60 * minute;
export const day = 24 * hour;

export function age(since: number, now: number): string {
	const elapsed = now - since;
	if (elapsed < minute) return 'now';
	if (elapsed < hour) return `${Math.floor(elapsed / minute)}m`;
	return elapsed < day ? `${Math.floor(elapsed / hour)}h` : `${Math.floor(elapsed / day)}d`;
}

const two = (value: number) => String(value).padStart(2, '0');

export function localDate(time: number): string {
	const date = new Date(time);
	return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

/** The time of day, with the date unless it is today's. */
export function clock(time: number, now: number): string {
	const date = new Date(time);
	const prefix = localDate(time) === localDate(now) ? '' : `${localDate(time)} `;
	return `${prefix}${two(date.getHours())}:${two(date.getMinutes())}`;
}

/** Whether `time` lies less than `span` back. A time ahead of the clock does not, so a jump cannot freeze a wait. */
export const isWithin = (span: number, time: number, now: number) => time <= now && now - time < span;
