import {isNoPassword, isNoPersonsAddress, isNoToken, isNoValue, looksLikeProse} from './harmless.js';

export type Secret = {
	start: number;
	end: number;
	kind: 'token' | 'key' | 'password' | 'credentials' | 'e-mail address';
	replacement?: string;
};

/** The pattern's group `secret` is what gets redacted. */
type Pattern = {kind: Secret['kind']; pattern: RegExp; unless?: (secret: string, whole: string) => boolean};

const passwordName = '(?:password|passwd|passphrase|[_-]pass|[_-]pwd)';
const tokenName =
	'(?:secret|token|(?:api|access|secret|private|signing|encryption|account|master|secret_access)[_ -]?key|secret_key_base|[_-]auth)';
/** `name: "value"` or `name = 'value'`, also inside a JSON string, where the quotes are escaped. */
const quotedValue = (name: string) =>
	new RegExp(String.raw`${name}\\?["']?[ \t]{0,8}(?::|=>?)[ \t]{0,8}\\?(["'\x60])(?<secret>[^\n]{4,500}?)\\?\1`, 'dgi');
/** `name=value` or `**name:** value`, with no quotes. */
const bareValue = (name: string, shortest: number) =>
	new RegExp(
		String.raw`${name}["'*]{0,2}[ \t]{0,8}[:=]\*{0,2}[ \t]{0,8}(?<secret>[^\s"'\x60=>][^\s"'\x60]{${shortest - 1},})`,
		'dgi',
	);

const keyEnd = '-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----';
const base64 = '[A-Za-z0-9+/=]';
/** Between two lines of a key, which may be quoted, escaped or numbered. */
const keyBreak = String.raw`(?:\\[nr]|[\s>\\"']|\d{1,6}[\t:→]){1,24}`;
const keyLines = `(?:(?<=^|[\\n…])${base64}{1,15}${keyBreak})?(?:${base64}{16,}${keyBreak})+(?:${base64}{1,15}${keyBreak}){0,2}`;
/** It finds the last line and looks back from there, which costs nothing in a text that has no such line. */
const keyTail = new RegExp(`${keyEnd}(?<=(?<secret>${keyLines}${keyEnd}))`, 'dg');

/** What secretlint's rules leave out: secrets known by their place, not their shape, and shapes that it checks strictly. */
const patterns: Pattern[] = [
	// A PEM private key, even one that is quoted, escaped or cut short.
	{
		kind: 'key',
		pattern:
			/(?<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\n|>)+(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))*(?:[\s\\A-Za-z0-9+/=>]{0,80}-----END [A-Z ]{0,50}-----)?)/dg,
	},
	// The end of one, in an output whose start was cut off.
	{kind: 'key', pattern: keyTail},
	// Tokens that are known by their issuer's prefix, and JSON web tokens.
	{
		kind: 'token',
		pattern:
			/(?<![A-Za-z0-9])(?<secret>gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}|[sr]k_(?:live|test)_\w{12,}|whsec_\w{16,}|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:hf|npm)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|eyJ(?:(?![-_]eyJ)[\w-]){8,2000}\.eyJ[\w-]{4,}\.[\w-]*)/dg,
	},
	// The value of an Authorization header.
	{
		kind: 'token',
		pattern: /(?:authorization["']?: ?["']?\w{3,10}|\bbearer) (?<secret>[\w.~+/=-]{8,})/dgi,
		unless: looksLikeProse,
	},
	{kind: 'password', pattern: quotedValue(passwordName), unless: isNoValue},
	{kind: 'token', pattern: quotedValue(tokenName), unless: isNoValue},
	{kind: 'password', pattern: bareValue(passwordName, 4), unless: isNoPassword},
	{kind: 'token', pattern: bareValue(tokenName, 8), unless: isNoToken},
	// "the password is …", or the value of a flag such as `--token`.
	{
		kind: 'password',
		pattern: /(?:\bpassword (?:is|was) |--(?:password|token|api-key) )["'`]?(?<secret>[^\s"'`-][^\s"'`]{3,})/dgi,
		unless: isNoPassword,
	},
	// `curl -u user:password`.
	{
		kind: 'credentials',
		pattern: /\bcurl\b[^\n]{0,300}? (?:-u|--user) ?["']?(?<secret>[^\s:"']+:[^\s"']+)/dg,
		unless: value => value.includes('$'),
	},
	// `mysql -pPASSWORD`.
	{kind: 'password', pattern: /\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p(?<secret>\S{4,})/dg, unless: isNoValue},
];

/** An address, but not `user@host:path`. */
const address: Pattern = {
	kind: 'e-mail address',
	pattern:
		/(?<![\p{L}\p{N}_.%+/-])(?<secret>[\p{L}\p{N}_.%+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24})(?![\p{L}\p{N}]|:[\w~/])/dgu,
	unless: isNoPersonsAddress,
};

/** `scheme://user:password@host/name?query`. The group `user` includes the password. */
const urlWithUser =
	/(?<![a-z0-9+])(?<scheme>[a-z][a-z0-9+]{1,30}):\/\/(?<user>[^\s/:@"'`<>]{0,300}(?::(?!\d{1,5}\/)[^\s"'`<>]{0,300})?)@(?<rest>[\w.[\]:,%-]+(?:\/[\w.-]*)?)(?<query>\?[^\s"'`<>)]*)?/dgi;
const databaseScheme =
	/^(postgres|mysql|mariadb|mongodb|rediss?|mssql|sqlserver|oracle|cockroachdb|clickhouse|amqps?)/i;

/** `$NAME`, `<name>` or stars, where a password would stand. */
const passwordPlaceholder = /^(\$\{?\w+\}?|<\w+>|\*+)$/;
/** In these schemes a name with no password is an account, not a token. */
const accountScheme = /ssh|^git$/i;

function holdsCredentials(scheme: string, user: string): boolean {
	const colon = user.indexOf(':');
	if (colon >= 0) return !passwordPlaceholder.test(user.slice(colon + 1));
	return !accountScheme.test(scheme) && !isNoValue(user) && user !== 'git';
}

function* findInUrls(text: string): Generator<Secret> {
	for (const match of text.matchAll(urlWithUser)) {
		const {scheme = '', user = '', rest = ''} = match.groups ?? {};
		const [start = 0, end = 0] = match.indices?.groups?.user ?? [];
		if (!holdsCredentials(scheme, user)) continue;
		// A database is named by host, port and name alone.
		if (databaseScheme.test(scheme))
			yield {
				kind: 'credentials',
				start: match.index,
				end: match.index + match[0].length,
				replacement: `${scheme}://${rest}`,
			};
		else yield {kind: 'credentials', start, end: end + 1, replacement: ''};
	}
}

function* findMatches(text: string, {kind, pattern, unless}: Pattern): Generator<Secret> {
	for (const match of text.matchAll(pattern)) {
		const [start = 0, end = 0] = match.indices?.groups?.secret ?? [];
		if (!unless?.(text.slice(start, end), match[0])) yield {kind, start, end};
	}
}

/** The part of a word before its first `@` is found by looking back, so a text with no `@` is passed over at once. */
const wordWithAt = /@(?<=(?<before>\S*)@)\S*/g;

/** The rules for URLs and addresses are the costly ones, and what they find lies within one word that has an `@`. */
function* findInWordsWithAt(text: string): Generator<Secret> {
	for (const match of text.matchAll(wordWithAt)) {
		const before = match.groups?.before ?? '';
		const word = before + match[0];
		const offset = match.index - before.length;
		for (const secret of [...findInUrls(word), ...findMatches(word, address)])
			yield {...secret, start: offset + secret.start, end: offset + secret.end};
	}
}

export function* findByPattern(text: string): Generator<Secret> {
	for (const pattern of patterns) yield* findMatches(text, pattern);
	yield* findInWordsWithAt(text);
}
