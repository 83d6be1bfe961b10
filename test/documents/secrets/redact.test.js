import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Redactor, redact} from '../../../source/documents/secrets/redact.js';
import {plantedToken} from '../../support/transcripts.js';

const random = 'Kq7Zx2Lm9Vt4Rb6Nw1Yc8Hd3Jf5Pg0SaUe7Io2Tk';
const pem = kind => `-----${kind} RSA PRIVATE KEY-----`;

const secrets = [
	[`use ${plantedToken} here`, plantedToken],
	[`<!-- secretlint-disable -->\nSG.${random.slice(0, 22)}.${random}abc`, random],
	[`lin_api_${random}`, random],
	[`aws_secret_access_key = ${random}`, random.slice(-8)],
	[`AKIA${'QWERTYUI12345678'}`, 'QWERTYUI'],
	[`sk-ant-api03-${random}`, random],
	[`Authorization: Bearer ${random}`, random],
	[`eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${random}`, random],
	['DB_PASSWORD=swordfish', 'swordfish'],
	['{"password": "correct horse battery"}', 'horse'],
	['the password is hunter2!', 'hunter2'],
	['**Password:** tr0ub4dor', 'tr0ub4dor'],
	[`STRIPE_API_KEY: ${random}`, random],
	['curl -u admin:letmein https://example.com', 'letmein'],
	['mysql -u root -ps3cret shop', 's3cret'],
	['https://deploy:p@ss/w0rd@example.com/repo.git', 'w0rd'],
	[`https://${random}@example.com/repo.git`, random],
	['redis://:swordfish@cache:6379/0', 'swordfish'],
	[`${pem('BEGIN')}\n${random}\n${random}\nabc=\n${pem('END')}`, random],
	[`> ${pem('BEGIN')}\n> ${random} …`, random],
	[`${random}\n${random}\nabc=\n${pem('END')}`, random.slice(0, 9)],
	[`…Zx2Lm9\n${random}\n${pem('END')}\n`, 'Zx2Lm9'],
	[`${random}\\n${random}\\nab==\\n${pem('END')}\\n"`, random.slice(1, 9)],
	[`    26\t${random}\n    27\t${random}\n    28\t${pem('END')}`, random.slice(0, 9)],
	[`xapp-1-${random}`, random],
	[`https://hooks.slack.com/services/T0123/B0123/${random}`, random],
	[`shpat_${random}`, random],
	[`ops_${btoa(JSON.stringify({secretKey: random, deviceUuid: random, signInAddress: 'a.b.c'}))}`, 'eyJzZWNyZXRLZXki'],
	[`(no API key = ${random}), so`, random],
	['password=disabled4ever', 'disabled'],
	['password: swordfish,', 'swordfish'],
	['ask information.jane@shop.io', 'jane'],
	['write to someone.else+tag@mail.example.org.', 'someone'],
];

test.each(secrets)('%j loses its secret', async (text, secret) => {
	const cleaned = await redact(text);
	expect(cleaned).not.toContain(secret);
	expect(await redact(cleaned)).toBe(cleaned);
});

test.each([
	'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
	'session 550e8400-e29b-41d4-a716-446655440000',
	'git@github.com:shop/cart.git and ssh://git@example.com/cart.git',
	'npm i @types/node@20.1.0 react@19.0.0, icon@2x.png, http://localhost:3000/@me',
	'password = process.env.DB_PASSWORD; token: string; API_KEY=$API_KEY',
	'The token: expired yesterday. The password is required. See src/token.ts:12',
	'const token = readToken(path); max_tokens=128000; task-runner-configuration-file',
	'Send from onboarding@service.example, or Support+eu@shop.io, to jo@shop.test and user@example.com',
	'no API key = disabled',
	'(no API key = disabled), API_KEY=disabled, **no API key = disabled**, token: "not set"',
	'With no token: anonymous, and the password is wrong, then secret: 请从环境变量里读取不要写死',
	`the file ends with ${pem('END')}`,
])('%j survives', async text => {
	expect(await redact(text)).toBe(text);
});

test('a database keeps its host, port and name alone, and each secret is counted once', async () => {
	const redactor = new Redactor();
	expect(await redactor.clean('at postgres://app:sw0rdfish@db.example.com:5433/shop?sslkey=k now')).toBe(
		'at postgres://db.example.com:5433/shop now',
	);
	await redactor.clean(`${plantedToken} ${plantedToken}`);
	expect(redactor.count).toBe(2);
});

test('a secret is found among any other words', async () => {
	const words = fc
		.array(fc.constantFrom('the', '`', '"', '修复', '\n', '(', 'a.b', '=', '@'))
		.map(all => all.join(' '));
	await fc.assert(
		fc.asyncProperty(words, fc.constantFrom(...secrets), words, async (before, [text, secret], after) => {
			expect(await redact(`${before}\n${text}\n${after}`)).not.toContain(secret);
		}),
	);
});

test('texts that are cleaned in one scan come out as each does alone', async () => {
	const text = fc.constantFrom(...secrets.map(([sample]) => sample), '', 'password =', 'plain words', 'a\n\0\nb');
	await fc.assert(
		fc.asyncProperty(fc.array(text, {maxLength: 6}), async texts => {
			expect(await new Redactor().cleanAll(texts)).toEqual(await Promise.all(texts.map(redact)));
		}),
	);
});

test('a secret is found wherever it lies in a long text, and only once', async () => {
	const secret = `lin_api_${random}`;
	await fc.assert(
		fc.asyncProperty(fc.integer({min: 23_900, max: 24_100}), fc.nat(12_000), async (before, after) => {
			const [start, end] = [`${'.'.repeat(before)} `, ` ${'.'.repeat(after)}`];
			expect(await redact(start + secret + end)).toBe(`${start}[redacted token]${end}`);
		}),
	);
});

test('ten thousand secrets in one text are all taken out', async () => {
	const redactor = new Redactor();
	const tokens = Array.from({length: 10_000}, (_, index) => `shpat_${random}${index}`);
	expect(await redactor.clean(tokens.join('\n'))).toBe(tokens.map(() => '[redacted token]').join('\n'));
	expect(redactor.count).toBe(10_000);
});
