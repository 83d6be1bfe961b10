// What a name, such as `DB_PASSWORD_PROD` or `clientSecret`, says of the value that stands under it.
import {setNewest} from '../../system/bounded-map.js';

/** A `possible` name, such as `key` or `signature`, also serves for other things, so its value must look generated. */
export type NameKind = 'password' | 'token' | 'possible';

export const splitWords = (name: string) => name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map(lowerCase) ?? [];

const lowerCase = (word: string) => word.toLowerCase();

/** A test for whole words. Each is a regular expression. */
export function anyOf(words: string): (word: string) => boolean {
	const pattern = new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'i');
	return word => pattern.test(word);
}

/** Every secret's name holds one of these, so a search for them passes over most of a text at once. */
export const nameSign =
	/pass|pw|secret|token|key|auth|cred|sig|salt|pepper|psk|dsn|cookie|sess|webhook|jwt|bearer|dockerconfig|mnemonic|seed|licen|kennwort|contrase|senha|(?<![a-z])(?:pat|pin|sid|sas)(?![a-z])/gi;

const isPassword = anyOf(String.raw`
	\w*passw(or)?d \w*passphrase passcode passwort kennwort contrasena senha mnemonic \w+pwd
	(require|store|key|ssh|db|root|admin|user|smtp|bind|pg|src|dest)+pass (root|bind|db|admin)pw masterauth`);
/** These also mean a test's result, or the working folder. */
const isShortPassword = anyOf('pass pwd pw psk');
const isToken = anyOf(String.raw`
	\w*secret \w*token (api|access|secret|private|priv|app|auth|master|license|account|encryption|signing|preshared)key`);
const isPossible = anyOf(String.raw`
	keys? auth authorization credentials? creds? signature sig salt pepper dsn cookie session sid \w*sessid \w*sessionid
	webhook jwt bearer pat sas seed licen[sc]e pin secrets passwords \w*tokens apikeys dockerconfigjson`);

const isSecretKeyKind = anyOf(`
	api access secret private priv signing sign encryption encrypt decryption crypto cipher account master app application
	auth client consumer license licence subscription shared service role admin deploy hmac aes jwt session webhook
	write server sdk unseal recovery functions`);
const isOtherKeyKind = anyOf(`
	public pub publishable site primary foreign unique composite sort partition range hash cache row object index lookup
	map dict group routing idempotency translation message config setting settings meta hot project issue host gpg
	existing storage query state local redis lock dedupe id file label field column prop event item`);
const isOtherTokenKind = anyOf(`
	next page continuation cancellation cancel sync pad eos bos unk sep mask cls start end stop max min design color
	first last prev previous current open close unexpected invalid existing pull tls`);
const isOtherPass = anyOf(
	'first second last next single multi two one render proxy by all tests? must should fastcgi uwsgi grpc old',
);

/** After the secret's word, these make the name one of a fact about it, as in `PASSWORD_FILE` or `token_ttl`. */
const isFactAbout = anyOf(`
	files? filename paths? dir directory folder location ur[li]s? endpoint host hostname port server domain addr address
	ids? arn names? refs? reference types? kind class format encoding algorithm alg method mode scheme version provider
	length len size bits count limit max min budget usage used cost ttl age lifetime expiry expires? expiration timeout
	seconds secs ms minutes hours days interval time date at created updated changed rotation
	headers? prefix suffix fields? param parameter attribute column label placeholder hint help text title message msg
	description errors? prompt policy regexp? pattern rules? strength required enabled disabled authentication
	env var variable command cmd stdin source store storage manager service backend engine helper encoder hasher
	reset input selector issuer audience scopes? symbol index rounds user username email validators? check status`);
/** After the secret's word, these leave it as sure as it was, as in `GITHUB_TOKEN_CI`. */
const isVariant = anyOf(`
	prod production live stag(e|ing) dev development test testing qa uat ci local sandbox old new previous backup primary
	secondary ro rw admin root value plain plaintext raw b base hex data string confirm confirmation hash v`);

const isUpperCase = (name: string) => !/[a-z]/.test(name);

function judgeWord(word: string, before: string | undefined, name: string): NameKind | undefined {
	if (isPassword(word)) return word === 'oldpwd' ? undefined : 'password';
	if (isShortPassword(word)) return isOtherPass(before ?? '') ? undefined : 'password';
	if (word === 'phrase' && /^(seed|recovery|pass|secret)$/.test(before ?? '')) return 'password';
	if (isToken(word)) return isOtherTokenKind(before ?? '') ? undefined : 'token';
	if (word === 'pin' && before && isUpperCase(name) && !/^(led|gpio|\w{1,3})$/.test(before)) return 'possible';
	if (/^keys?$/.test(word) && before) {
		if (isOtherKeyKind(before)) return undefined;
		if (isSecretKeyKind(before)) return 'token';
	}
	if (word === 'auth' && (before || name.startsWith('_'))) return isUpperCase(name) || !before ? 'token' : 'possible';
	return isPossible(word) ? 'possible' : undefined;
}

const surestFirst: NameKind[] = ['password', 'token', 'possible'];

function judgeWords(name: string): NameKind | undefined {
	const words = splitWords(name);
	const kinds = words.map((word, index): NameKind | undefined => {
		const kind = judgeWord(word, words[index - 1], name);
		const after = words.slice(index + 1);
		if (!kind || after.length === 0) return kind;
		if (after.some(isFactAbout)) return undefined;
		if (after.every(isVariant)) return kind;
		// `SECRET_FOR_BILLING` is a secret, and `passwordDialog` or `PASS_RATE` is not.
		if (kind === 'possible' || isShortPassword(word)) return undefined;
		return isUpperCase(name) ? kind : 'possible';
	});
	return surestFirst.find(kind => kinds.includes(kind));
}

const judged = new Map<string, NameKind | undefined>();

export function judgeName(name: string): NameKind | undefined {
	// A slice would keep the whole text in memory, and a copy does not.
	if (!judged.has(name)) setNewest(judged, Buffer.from(name).toString(), judgeWords(name));
	return judged.get(name);
}

/** Whether a value is itself a name that speaks of a secret, such as `hashedPassword` or `OPENAI_API_KEY`. */
export const speaksOfSecret = (value: string) =>
	splitWords(value).some(word => isPassword(word) || isShortPassword(word) || isToken(word) || isPossible(word));
