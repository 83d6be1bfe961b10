// What stands where a secret might, and is none. Code and the user's words must survive, so these are left as they are.
import {anyOf, splitWords} from './names.js';

/** A variable, a template's hole or a format. `$ecr3t` is none, since people put digits only at the end of a name. */
const reference = new RegExp(
	[
		String.raw`^\\?\$(?:[{(]|\d$|env:|[A-Z_][A-Z\d_]*(?![a-z\d_!@#$%^*])|[A-Za-z_]+\d?(?:$|[-.[/:,;)"'\\]))`,
		String.raw`^(?:\{\{|\{%|<%|#\{|%[({]|%\w+%|%[sdvq]$|@\w+@$|__\w+__$|\\\(|ENC[[(]|\{[\w.[\]'"()!:]*\}(?![A-Za-z\d])|\{$)`,
		String.raw`^(?:<[^<>]*>|<[A-Za-z_-]+$|<<|\[[A-Za-z _-]*(?:\]|$))|\$\{[\w.]+\}|\{\w+\}$`,
		'^(?:op|vault|secretref|ssm|env|file|arn|keychain|classpath):|^(?:process\\.env|os\\.environ)',
	].join('|'),
);
const placeholder =
	/^(?:[\w-]{0,12}[-_.])?(?:x{3,}|\*{3,}|•+|\.{2,}|…)[\W_x]*$|^(?:your|insert|replace|enter|put|paste)[-_ ]|[-_ ]here$|^\W{1,5}$|^(?:required|nullable|sometimes)\||goeshere$|^\w{0,12}(?:\.{3}|…)$/i;
/** What is said of a secret, as in "no API key = disabled". */
const isState = anyOf(`
	null nil none true false yes no on off undefined required redacted optional hidden masked sensitive omitted removed
	(dis|en)abled (un|not.)?set missing absent empty blank expired revoked rotated (in)?valid (in)?correct wrong unknown
	unchanged unauthori[sz]ed todo tbd n/a ok same default auto inherit include omit same-origin always never read write
	placeholder change.?me anonymous present generated encrypted hashed failed passed prompt ask`);

/** A reference to a secret, or a placeholder or a state where one would stand. */
export const isNoValue = (value: string) =>
	reference.test(value) || placeholder.test(value) || isState(value.replace(/^\W+|\W+$/g, ''));

/** Parts of ordinary names that hold digits. */
const numberedWord =
	/(?:u?int|float|[iuf]|base|b|utf|bytes|sha|md|aes|[hre]s|ed|x|pkcs|oauth|ipv|argon|pbkdf|secp|v|[skp]|ec)(?:25519|128|256k1|256|384|521|509|512|16|32|64|12|[1-68])(?!\d)/gi;

const isWordStart = (name: string, at: number) => !/[A-Za-z\d][a-z]$|[A-Z\d]{2}$/.test(name.slice(0, at + 1));

/** Made of words, as the names in code are. */
export function isWordy(value: string): boolean {
	const letters = value.replace(numberedWord, (word, at) => (isWordStart(value, at) ? 'Word' : word));
	if (/\d/.test(letters)) return false;
	const words = splitWords(letters);
	const isUnspeakable = (word: string) => /[^aeiouy]{7}/.test(word);
	const short = words.filter(word => word.length < 3).length;
	return (short < 3 || short < words.length / 2) && !words.some(isUnspeakable);
}

/** Both cases and digits at random: a key, and no hash, path or name. */
export const looksLikeKey = (value: string) =>
	value.length >= 24 &&
	(value.match(/[a-z][A-Z\d]|\d[A-Z]/g)?.length ?? 0) > value.length / 6 &&
	/[A-Z]/.test(value) &&
	/[a-z]/.test(value) &&
	looksGenerated(value);

/** Letters and digits as a program mixes them, and not words with a number, such as `user-42-avatar`. */
export function looksGenerated(value: string): boolean {
	const runs = value.match(/[A-Za-z\d+/]{8,}/g) ?? [];
	const isMixed = (run: string) => (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) > 2 || /\d{12}/.test(run);
	return runs.some(run => isMixed(run) || (run.length >= 16 && !isWordy(run.replace(/\d/g, ''))));
}

export const isType = (value: string) =>
	isPlainType(value.replace(/[!?]$/, '')) ||
	/^[A-Z]\w*(?:Array|String|Str|Buffer|Bytes|Data|Hash|Ref|Type|Object|Field|Provider|Source|Info|Like|Input|Value|Pair|Material|Kind|Config|Options|Handle|Schema|Error)$/.test(
		value,
	);

const isPlainType = anyOf(String.raw`
	str string text char varchar bytes?\d* bytea blob binary buffer data u?int\d* integer long number float bool boolean any
	object symbol void hex uuid address array list dict map function func type`);

/** What a variable that holds a secret is often called. */
export const isUsualVariable = anyOf(`
	val value values result res response raw input args? opts options config settings self this other tok hash digest
	new await async not lambda typeof try if match yield require mut ref const nullptr name line content body payload`);

export const isCommonWord = anyOf(`
	an? the this that these those it its is are was were be been being not no in on at of to for from with by as and or but
	if when then than so must should can cannot could will would may might has have had do does did use[sd]? using see
	you your my our their we i they what which where how any all each only also just still now too very please never
	stored saved kept sent needed given shown provided changed reset checked passed taken read written found long short
	weak strong secure plain ignored accepted rejected entered created leave minimum whatever something currently already`);

/** A version, a colour, a number in hexadecimal or a regular expression. */
export const isOtherLiteral = (value: string) =>
	/^[~^<>=v]{0,2}\d{1,4}\.\d{1,3}\.[\dx]{1,3}(?:[-+][\w.]+)?$|^#[\da-f]{6}$|^0x[\da-f]{1,8}[ul]*$|\(\?[:=!<]|\[\^|a-z|0-9|\\[wds][*+{]/i.test(
		value,
	) && !looksGenerated(value);

export const isPath = (value: string) =>
	/^(?:~|\.{1,2}|[A-Z]:)[/\\]|^(?:\/[a-z\d_.-]+)+\/?$|^\/(?:Users|home|tmp|var|etc|run)\/|^[\w./-]+\.(?:pem|key|json|txt|p8|p12|jks|pub|crt|gpg|png|ya?ml|[jt]sx?|md|py)(?::\d+)?$/.test(
		value,
	);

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
