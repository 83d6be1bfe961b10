declare const FORKLINE_VERSION: string;
declare const FORKLINE_BUILD: string;
declare const FORKLINE_INDEX_DIGEST: string;

export const version = FORKLINE_VERSION;

/** Differs between any two builds whose code or assets differ. */
export const build = FORKLINE_BUILD;

/** Differs between any two builds that decode, redact or index text by different code. See .scripts/index-digest.js. */
export const indexDigest = FORKLINE_INDEX_DIGEST;
