// What stands where a secret might, and is none. The user's words must survive, so these are left as they are.

const reference = /^([$%<{[(*]|process\.env|os\.environ|env\.|[\w.]+\()/i;
const placeholder = /^(x{3,}|\.{3}|…|null|none|true|false|undefined|string|required|redacted|optional)\W*$/i;
/** What is said of a secret, as in "no API key = disabled". */
const state =
	/^((dis|en)abled|(un|not )set|missing|absent|empty|expired|revoked|rotated|(in)?valid|(in)?correct|wrong|unknown|unchanged|unauthori[sz]ed)\W*$/i;

/** A reference to a secret, or a type, a call, a placeholder or a state where one would stand. */
export const isNoValue = (value: string) => reference.test(value) || placeholder.test(value) || state.test(value);

/** A short word, perhaps with hyphens or the end of a sentence. */
export const looksLikeProse = (value: string) =>
	value.length < 20 && /^[a-zA-Z][a-z]*([-.][a-zA-Z]+)*[.!?:]?$/.test(value);

/** In `name: word` and `name = word` a plain word is more often prose or code than a password. */
export const isNoPassword = (value: string, whole: string) =>
	isNoValue(value) || (looksLikeProse(value) && !/\S=\S/.test(whole));

const closingMarks = /[,;.)\]*]{1,4}$/;
const latinOrDigit = /[A-Za-z0-9]/;

/** A token is made by a program, so it is never a word with a comma after it, nor a phrase in another script. */
export const isNoToken = (value: string, whole: string) =>
	isNoPassword(value.replace(closingMarks, ''), whole) || isNoValue(value) || !latinOrDigit.test(value);

const roleNames = `
	abuse accounts? admin alerts? api billing bot bounces? careers ci contact demo dev e?mail example feedback foo
	hello help hi hostmaster info jobs legal mailer-daemon marketing name news(letter)? notifications? notify office
	onboarding ops orders postmaster press privacy root sales security sender support system team test user webmaster
	welcome you`;
const roleAddress = new RegExp(String.raw`^(${roleNames.trim().split(/\s+/).join('|')})\d?(\+[^@]*)?@`, 'i');
const machineAddress = /^git@|no-?reply|do-?not-?reply/i;
const reservedDomain = /\.(example|test|invalid|localhost)$/i;
/** Such as `icon@2x.png`. */
const fileName = /\.(png|jpe?g|svg|webp|gif|js|ts|json|css|tgz|patch|service)$/i;

export const isNoPersonsAddress = (address: string) =>
	[roleAddress, machineAddress, reservedDomain, fileName].some(kind => kind.test(address));
