import fc from 'fast-check';

/** `npm run test:faults` runs the long form. */
export const isLong = process.env.FAULTS === 'long';

export const timeout = isLong ? 3_600_000 : 600_000;

/** Numbers from 0 up to 1, the same for the same SEED. */
export const seeded = count =>
	fc.sample(fc.noBias(fc.integer({min: 0, max: 9999})), count).map(number => number / 10_000);
