// The two rates that docs/reference/safety.md states: secrets that are taken out, and text that stays whole.
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findSecrets, redact} from '../../../source/documents/secrets/redact.js';
import {startApp} from '../../support/app.js';
import {fillForm, leaks, readLines} from '../../support/secret-forms.js';

const repository = new URL('../../../', import.meta.url).pathname;
const page = readFileSync(join(repository, 'docs/reference/safety.md'), 'utf8');

async function filter(items, isWanted) {
	const verdicts = await Promise.all(items.map(isWanted));
	return items.filter((_, index) => verdicts[index]);
}

const isMissed = async form =>
	(await filter(fillForm(form), async each => leaks(each, await redact(each.text)))).length > 0;

test('every ordinary form loses its secret, but for the few that are known', async () => {
	const forms = [...readLines('forms.txt'), ...readLines('forms-later.txt')];
	const missed = await filter(forms, isMissed);
	expect(missed).toEqual([
		'SUPABASE_SERVICE_ROLE=«T»',
		'SLACK_WEBHOOK=https://chat.example.com/hooks/«T»',
		'A temporary password is generated for root@localhost: «P»',
		'ALGOLIA_ADMIN=«H»',
		'https://api.telegram.org/bot123456789:«T»/getMe',
	]);
	expect(page).toContain(`${forms.length - missed.length} of ${forms.length}`);
});

test('what has been redacted does not change when it is redacted again', async () => {
	for (const {text} of [...readLines('forms.txt'), ...readLines('forms-later.txt')].flatMap(fillForm)) {
		const cleaned = await redact(text);
		expect(await redact(cleaned)).toBe(cleaned);
	}
});

test('code and prose about secrets stay whole', async () => {
	const lines = [...readLines('harmless.txt'), ...readLines('harmless-later.txt')];
	expect(await Promise.all(lines.map(redact))).toEqual(lines);
	expect(page).toContain(`${lines.length} of ${lines.length}`);
});

test("this repository's code and docs stay whole, but for the example of a password", async () => {
	const inFolder = folder => readdirSync(join(repository, folder), {recursive: true}).map(name => join(folder, name));
	const files = ['README.md', ...['source', 'docs', 'assets'].flatMap(inFolder)];
	const taken = [];
	for (const file of files.filter(name => /\.(tsx?|md|json|sh)$/.test(name))) {
		const text = readFileSync(join(repository, file), 'utf8');
		for (const {start, end} of await findSecrets(text)) taken.push(`${file}: ${text.slice(start, end)}`);
	}
	expect(taken).toEqual(['docs/documents.md: swordfish']);
});

test('the built program takes out what the source does', async () => {
	const app = await startApp();
	const texts = [...readLines('forms.txt'), ...readLines('forms-later.txt')].map(form => fillForm(form)[0].text);
	const document = texts.join('\n\nAnd:\n\n');
	app.write('forms.md', document);
	const {findings} = await app.json('handoff', 'check', 'forms.md');
	const lines = (await findSecrets(document)).map(({start}) => document.slice(0, start).split('\n').length);
	expect(lines.length).toBeGreaterThan(texts.length);
	expect(findings.filter(({rule}) => rule === 'secret').map(({line}) => line)).toEqual(lines);
});
