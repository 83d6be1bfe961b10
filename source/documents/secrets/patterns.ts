// Secrets that are known by their shape, or by the command that they are given to.

import {findInColumns, findInManifests} from './data-blocks.js';
import {isCommonWord, isNoPersonsAddress, isNoValue, looksGenerated, looksLikeKey} from './harmless.js';
import {findNamedValues, type Secret} from './named-values.js';

/** A key's first or last line, or the fixed start of its body, for a key that is shown with neither. */
const keyMarker =
	/-----(?<edge>BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----|Private-Lines: \d+|(?<![A-Za-z\d+/])(?:MII[A-Za-z\d+/]{3}IBA(?:DANBg|AKC)|b3BlbnNzaC1rZXktdjE)[A-Za-z\d+/=]{20,}/g;

/** More than the longest key takes, with its prefixes. */
const reach = 24_000;

const lineBreak = /\r?\n|(?:\\{1,2}r)?\\{1,2}n/g;
const bodyLine = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{16,}={0,2}(?=[\s"'`,;+\\…|$]{0,12}$)/;
const shortLine = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{1,15}={0,2}(?=[\s"'`,;+\\]{0,12}$)/;
/** An encrypted key has headers, and then an empty line. */
const headerLine = /(?:Proc-Type|DEK-Info|Version|Comment): |^[^A-Za-z\0]*$|[:-]\d+[:-]$/;
const bodyOnOneLine = /(?:[ \t]{0,4}[A-Za-z\d+/=]{16,})+(?: [A-Za-z\d+/=]{1,15})? ?/y;

type Line = {start: number; text: string};

/** Lines are made as they are asked for, so a marker with no key after it costs one line. */
function* linesFrom(text: string, from: number): Generator<Line> {
	const part = text.slice(from, from + reach);
	let start = 0;
	for (const {index, 0: ending} of part.matchAll(lineBreak)) {
		yield {start: from + start, text: part.slice(start, index)};
		start = index + ending.length;
	}
	yield {start: from + start, text: part.slice(start)};
}

/** Where the body that follows `from` ends. */
function findEnd(text: string, from: number): number {
	bodyOnOneLine.lastIndex = from;
	let end = from + (bodyOnOneLine.exec(text)?.[0].length ?? 0);
	const rest = end;
	let skipped = 0;
	for (const line of linesFrom(text, rest)) {
		const last = /-----END [A-Z\d ]{0,50}-----/.exec(line.text.slice(0, 400));
		if (last) return end > from ? line.start + last.index + last[0].length : from;
		if (line.start === rest) {
			if (/[A-Za-z\0]/.test(line.text.slice(0, 400))) break;
			continue;
		}
		const body = bodyLine.exec(line.text);
		if (body) end = line.start + body.index + body[0].length;
		// The body's last line is short, and PGP adds a checksum.
		else if (++skipped > 5 || !(headerLine.test(line.text) || (end > from && shortLine.test(line.text)))) break;
	}
	return end;
}

/** Where the body that comes before a key's last line starts. */
function findStart(text: string, after: number, before: number): number {
	let start = before;
	const lines = [...linesFrom(text.slice(0, before), Math.max(after, before - reach))].reverse();
	for (const [number, line] of lines.entries()) {
		const body = bodyLine.exec(line.text);
		// An output may be cut within a line.
		const cut = start < before && /(?:^|…)[A-Za-z\d+/]{1,15}$/.exec(line.text);
		if (body || cut) start = line.start + ((body || cut || undefined)?.index ?? 0);
		if (!body && (start < before || number > 2 || line.text.includes('\0'))) break;
	}
	return start;
}

/** A PEM private key: whole or cut at either end, escaped, or with a prefix on each line, as grep, diff and logs print it. */
function* findPrivateKeys(text: string): Generator<Secret> {
	let done = 0;
	for (const {index, 0: found, groups} of text.matchAll(keyMarker)) {
		if (index < done) continue;
		const after = index + found.length;
		const start = groups?.edge === 'END' ? findStart(text, done, index) : index;
		const end = groups?.edge === 'END' ? after : findEnd(text, after);
		if (start < index || end > after || /^[Mb]/.test(found)) yield {kind: 'key', start, end};
		done = end;
	}
}

/** The pattern's group `secret` is what gets redacted. */
type Pattern = {kind: Secret['kind']; pattern: RegExp; unless?: (secret: string, before: string) => boolean};

/** A value on a command line, with or without quotes. */
const argument = String.raw`["']?(?<secret>(?<=")[^"\n]{1,200}|(?<=')[^'\n]{1,200}|[^\s"'\x60-][^\s"'\x60]{0,200})`;

/** The value of a flag that takes a password in these programs, and something else in others. */
const passwordFlag = (programs: string, flag: string): Pattern => ({
	kind: 'password',
	pattern: new RegExp(String.raw`\b(?:${programs})(?= )(?:[^\n|;&]|(?<=\\)\n){0,300}? ${flag}${argument}`, 'dg'),
	unless: value => isNoValue(value) || isCommonWord(value),
});

const issuerPrefixes = String.raw`
	gh[pousr]_[A-Za-z0-9]{20,} github_pat_\w{20,} gl(?:pat|rt|dt|ptt|cbt)-[\w-]{16,} sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}
	[sr]k_(?:live|test)_\w{12,} sk_[A-Za-z\d]{32,} whsec_\w{16,} xox[a-z]-[\w-]{10,} (?:AKIA|ASIA)[A-Z0-9]{16} AIza[\w-]{30,} ya29\.[\w-]{20,}
	GOCSPX-[\w-]{20,} (?:hf|npm|gsk|r8|sbp|do[opr]_v1|glsa|sntry[su]|pul|nfp|figd|ntn)_[A-Za-z0-9]{30,}\w* pypi-[\w-]{40,}
	dckr_pat_[\w-]{20,} hv[sb]\.[\w-]{20,} dp\.(?:st|pt|ct)\.[\w.]{30,} (?:xai|pplx)-[A-Za-z0-9]{40,} tskey-[\w-]{20,}
	sb_secret_[\w-]{20,} pscale_\w+_[\w.-]{20,} ATATT3[\w=-]{40,} dapi[a-f\d]{32} PMAK-[a-f\d-]{40,}
	AGE-SECRET-KEY-1[A-Z\d]{40,} (?:bot)?\d{8,10}:AA[\w-]{30,} eyJ(?:(?![-_]eyJ)[\w-]){8,2000}\.eyJ[\w-]{4,}\.[\w-]*`;

/** Secrets that stand under no name, and shapes that secretlint leaves out or checks strictly. */
const patterns: Pattern[] = [
	// Tokens that are known by their issuer's prefix, and JSON web tokens.
	{
		kind: 'token',
		pattern: new RegExp(`(?<![A-Za-z0-9])(?<secret>${issuerPrefixes.trim().split(/\s+/).join('|')})`, 'dg'),
	},
	// What can only be a key, in a variable or a parameter of any name.
	{
		kind: 'token',
		pattern: /=(?<=(?:\b[A-Z][A-Z\d_]{2,60}|[?&]code)=)["']?(?<secret>[\w+/-]{24,}={0,2})(?![\w.:])/dg,
		unless: (value, before) =>
			!looksLikeKey(value) || /(?:ID|SHA\d*|HASH|SUM|DIGEST|PRICE|ADDRESS|PUB\w*|SITE_?KEY)=$/.test(before),
	},
	{kind: 'token', pattern: /\/(?:web)?hooks?\/(?<secret>[\w-]{24,})/dg, unless: value => !looksLikeKey(value)},
	// "Log in as admin / …".
	{
		kind: 'password',
		pattern:
			/\b(?:log ?in|sign in|credentials|creds|account)\b[^\n/]{0,40}?\s`?[\w.@+-]{1,60}`? \/ `?(?<secret>[^\s`]{5,99})/dgi,
		unless: value => isNoValue(value) || !/\d/.test(value),
	},
	// A password's hash, as in /etc/shadow or .htpasswd.
	{kind: 'password', pattern: /(?<secret>\$(?:2[aby]|apr1|[156y]|argon2id?)\$[\w=,./+$]{20,})/dg},
	// The value of an Authorization header.
	{
		kind: 'token',
		pattern:
			/(?:authorization\\?["']?\]?[ \t]{0,4}(?:=>|[:=, ])[ \t]{0,4}\\?["']?(?:basic|token|bot|api-?key|key|ssws|negotiate|ntlm|splunk|[\w-]{1,20}(?:key|token))|\bbearer) (?<secret>[\w.~+/=:|-]{8,})/dgi,
		unless: value =>
			isNoValue(value) || (value.length < 24 && /^[A-Za-z][a-z]*([-._][a-z]+)*\.?$|^[A-Z_]+$/.test(value)),
	},
	// A webhook's address is its secret.
	{
		kind: 'token',
		pattern:
			/(?:discord(?:app)?\.com\/api\/webhooks|hooks\.slack\.com\/\w+|webhook\.office\.com\/\w+|hooks\.zapier\.com\/hooks\/catch)\/(?<secret>[\w@/-]{12,})/dg,
		unless: value => !/\d/.test(value),
	},
	// A user and a password, given to curl or its kin.
	{
		kind: 'credentials',
		pattern:
			/\b(?:curl|https?|smbclient|rpcclient)(?= )(?:[^\n]|(?<=\\)\n){0,300}? (?:-[a-zA-Z]{0,4}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?["']?(?<secret>[^\s:%"']{0,200}[:%][^\s"'`]{0,200})/dg,
		unless: value =>
			value.split(/[:%]/).every((part, index) => (index === 0 ? !looksGenerated(part) : !part || isNoValue(part))),
	},
	passwordFlag(String.raw`(?:mysql|mariadb)[\w-]{0,6}|7za?|(?:un)?rar`, '-p'),
	passwordFlag(
		'(?:docker|podman|az|oc|cf|registry|skopeo|oras) login|sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|twine|ssh-keygen -y',
		'-p ?',
	),
	passwordFlag('sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool|ssh-keygen|security import', '-P ?'),
	passwordFlag('redis-cli|valkey-cli', '(?:-a|--pass) '),
	passwordFlag(String.raw`ldap(?:search|add|modify|delete|whoami)|security add-\w{1,9}-password`, '-w '),
	passwordFlag('security (?:unlock|create)-keychain', '-p '),
	passwordFlag('ssh-keygen', '-N '),
	passwordFlag('openssl', '(?:-k |-pass(?:in|out|word)? pass:)'),
	passwordFlag('htpasswd', String.raw`-\w{0,3}b\w{0,3} (?:-\w{1,4} )?(?:\S{0,99}[./]\S{0,99} )?\S{1,99} `),
	passwordFlag('vault|cargo', String.raw`login (?![\w-]{1,40}=)`),
	passwordFlag('az keyvault secret set', '--value '),
	passwordFlag('pulumi config set', String.raw`--secret [\w:.]{1,99} `),
	passwordFlag('composer config', String.raw`(?:github-oauth|gitlab-token|bearer|http-basic\S{1,99} )\S{1,99} `),
	passwordFlag('bundle config', String.raw`[\w-]{1,60}\.[\w.-]{1,99} [\w.@-]{1,99}:(?!//)`),
	passwordFlag('mc alias set', String.raw`https?:\S{1,200} \S{1,99} `),
	passwordFlag('net user', String.raw`\w{1,40} (?!/)`),
	passwordFlag('rabbitmqctl', String.raw`(?:add_user|change_password) \S{1,99} `),
	// A password that is piped to the program that wants it.
	{
		kind: 'password',
		pattern: new RegExp(
			String.raw`\b(?:echo|printf)(?: -n| ['"]?%s['"]?)? ${argument}["']? ?\|[^\n|]{0,200}?(?:--password-stdin|--with-token|chpasswd|sudo -S|passwd --stdin|secrets? (?:put|create|set)|env add \w{0,60}(?:SECRET|TOKEN|KEY|PASSWORD))`,
			'dg',
		),
		unless: isNoValue,
	},
	// SQL, and Redis.
	{
		kind: 'password',
		pattern:
			/\b(?:identified (?:with \w{1,40} )?(?:by|as)(?: password)?|set password(?: for \S{1,99})? ?=) \\?(["'])(?<secret>[^\n]{1,200}?)\\?\1/dgi,
		unless: isNoValue,
	},
	{
		kind: 'password',
		pattern: /(?:IDENTIFIED BY|> AUTH(?: \w{1,40}(?= \S))?) (?<secret>[^\s"';]{4,200})/dg,
		unless: isNoValue,
	},
	// A user and a password, given to a function.
	{
		kind: 'password',
		pattern:
			/(?:auth ?[=:] ?[([]|(?:auth|credentials?|login|authenticate|authentication|UserPassword|WiFi\.begin)\(|(?:getConnection|mysqli(?:_connect)?|new PDO)\([^,\n]{1,200}, ?) ?(["'])[^"'\n]{0,99}\1, ?(["'])(?<secret>[^\n]{4,200}?)\2/dgi,
		unless: isNoValue,
	},
	{
		kind: 'token',
		pattern:
			/\bjwt\.(?:sign|verify|encode|decode)\((?:\{[^\n}]{0,200}\}|[\w.]{1,60}), ?(["'])(?<secret>[^\n]{4,200}?)\1/dg,
		unless: isNoValue,
	},
	{
		kind: 'password',
		pattern: /ConvertTo-SecureString (?:-String )?(["'])(?<secret>[^\n]{1,200}?)\1/dgi,
		unless: isNoValue,
	},
	// A line of .pgpass.
	{
		kind: 'password',
		pattern: /:(?:[56]43\d|\*):[\w*-]{1,63}:[\w*.@-]{1,63}:(?<secret>[^\s"']{4,200})(?=["']|\r?$)/dgm,
		unless: isNoValue,
	},
	// Lines that grep found in a key's file.
	{
		kind: 'key',
		pattern: /(?:\.key|key\.pem|\bid_(?:rsa|ecdsa|ed25519))[:-](?:\d{1,4}[:-])?(?<secret>[A-Za-z\d+/=]{40,})/dg,
	},
	// Go's and Oracle's ways to name a database.
	{kind: 'password', pattern: /@(?:tcp|unix)\((?<=\w:(?<secret>[^\s:"']{1,99})@\w{3,4}\()/dg, unless: isNoValue},
	{
		kind: 'password',
		pattern: /(?:oracle:\w{3,4}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,40}\/(?<secret>[^\s@]{1,99})/dg,
		unless: isNoValue,
	},
];

/** An address, but not `user@host:path`. */
const address: Pattern = {
	kind: 'e-mail address',
	pattern:
		/(?<![\p{L}\p{N}_.%+/-])(?<secret>[\p{L}\p{N}_.%+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24})(?![\p{L}\p{N}]|:[\w~/])/dgu,
	unless: isNoPersonsAddress,
};

/** A URL with a user before its host. The group `user` includes the password. */
const urlWithUser =
	/(?<![a-z0-9+])(?<scheme>[a-z][a-z0-9+]{1,30}):\/\/(?<user>[^\s/:@"'`<>]{0,300}(?::(?!\d{1,5}\/)[^\s"'`<>]{0,300})?)@(?<rest>[\w.[\]:,%-]+(?:\/[\w.-]*)?)(?<query>\?[^\s"'`<>)]*)?/dgi;
const databaseScheme =
	/^(postgres|mysql|mariadb|mongodb|rediss?|mssql|sqlserver|oracle|cockroachdb|clickhouse|amqps?)/i;

/** In these schemes a name with no password is an account, not a token. */
const accountScheme = /ssh|^git$/i;

function holdsCredentials(scheme: string, user: string): boolean {
	const colon = user.indexOf(':');
	if (colon >= 0) return !isNoValue(user.slice(colon + 1));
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
		if (!unless?.(text.slice(start, end), text.slice(Math.max(0, start - 60), start).replace(/["']$/, '')))
			yield {kind, start, end};
	}
}

/** The part of a word before its first `@` is found by looking back, so a text with no `@` is passed over at once. */
const wordWithAt = /@(?<=(?<before>\S*)@)\S*/g;

/** What follows is an account on a host. */
const sshCommand = /\b(?:ssh|sftp|mosh|machine add [\w-]+)(?: -[ipJFl] \S+| -[tTvAN]+)* $/;

/** The rules for URLs and addresses are the costly ones, and what they find lies within one word that has an `@`. */
function* findInWordsWithAt(text: string): Generator<Secret> {
	for (const match of text.matchAll(wordWithAt)) {
		const before = match.groups?.before ?? '';
		const word = before + match[0];
		const offset = match.index - before.length;
		const isLogin = sshCommand.test(text.slice(Math.max(0, offset - 80), offset));
		for (const secret of [...findInUrls(word), ...(isLogin ? [] : findMatches(word, address))])
			yield {...secret, start: offset + secret.start, end: offset + secret.end};
	}
}

export function* findByPattern(text: string): Generator<Secret> {
	for (const pattern of patterns) yield* findMatches(text, pattern);
	yield* findPrivateKeys(text);
	yield* findNamedValues(text);
	yield* findInColumns(text);
	yield* findInManifests(text);
	yield* findInWordsWithAt(text);
}
