declare const FORKLINE_VERSION: string;
declare const FORKLINE_BUILD: string;

export const version = FORKLINE_VERSION;

/** Differs between any two builds whose code or assets differ. */
export const build = FORKLINE_BUILD;
