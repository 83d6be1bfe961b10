import {existsSync, realpathSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findProcess} from '../../../source/system/process.js';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {forkForScribe, madeUpKey} from '../../support/scribe.js';
import {scribeMark} from '../../support/script.js';
import {login} from '../../support/world.js';

/** A conversation that Forkline did not see start, so that only its transcript tells of its account. */
async function holdPastConversation(app, env) {
	const terminal = await app.terminal(['claude', 'Begin the work.'], {env});
	await terminal.sees('Done.');
	const pid = Number(await terminal.format('#{pane_pid}'));
	await terminal.close();
	await eventually(() => !findProcess(pid));
	await app.screen();
	return (await app.session('begin-the-work', 'ended')).id;
}

const refuseFork = (app, id, options = {}) => app.refusal('fork', id, '--no-open', '--wait', options);
const listScribeRequests = app => app.model.requests.filter(({last}) => last.includes(scribeMark));

test("a subscriber's scribe takes no key, token, provider or bare mode from the forking shell", async () => {
	const app = await startApp({subscription: true});
	const id = await holdPastConversation(app);
	app.remember({customApiKeyResponses: {approved: [madeUpKey.slice(-20)], rejected: []}});
	const shells = [
		{ANTHROPIC_API_KEY: madeUpKey},
		{ANTHROPIC_AUTH_TOKEN: 'the-shells'},
		{CLAUDE_CODE_USE_FOUNDRY: '1', ANTHROPIC_FOUNDRY_BASE_URL: app.model.url, ANTHROPIC_FOUNDRY_API_KEY: 'the-shells'},
		{CLAUDE_CODE_SIMPLE: '1'},
		{CLAUDE_CODE_EFFORT_LEVEL: 'low'},
	];
	const {effort} = app.model.requests[0];
	for (const env of shells) {
		expect.soft(await forkForScribe(app, id, {env})).toMatchObject({credentials: [login.accessToken], effort});
	}
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({apiKeyHelper: 'echo the-helpers'}));
	expect((await forkForScribe(app, id)).credentials).toEqual([login.accessToken]);
});

test('a key that the user approved pays for the scribe, and nothing else takes its place', async () => {
	const app = await startApp({subscription: true});
	app.remember({customApiKeyResponses: {approved: [madeUpKey.slice(-20)], rejected: []}});
	const env = {ANTHROPIC_API_KEY: madeUpKey};
	const id = await holdPastConversation(app, env);
	expect((await forkForScribe(app, id, {env})).credentials).toEqual([madeUpKey]);
	const {message} = await refuseFork(app, id, {env: {ANTHROPIC_API_KEY: `${madeUpKey}-never-asked-about`}});
	expect(message).toContain('paid with an API key, and the scribe would pay with a subscription');
	expect(listScribeRequests(app)).toHaveLength(1);
});

test("a project's helper pays where the source used it, and does not run in a folder that is not trusted", async () => {
	const app = await startApp({subscription: true});
	const mark = join(app.root, 'helped');
	app.write('.claude/settings.json', JSON.stringify({apiKeyHelper: `touch ${mark}; echo the-helpers`}));
	await app.start('checkout');
	await app.json('stop', 'checkout');
	expect((await forkForScribe(app, 'checkout')).credentials).toContain('the-helpers');
	await app.run('rm', [mark]);
	app.remember({projects: {}});
	expect((await refuseFork(app, 'checkout')).message).toContain('which are new or not trusted');
	expect(existsSync(mark)).toBe(false);
});

test('where a headless Claude Code is always bare, the failure says so and offers a draft', async () => {
	const app = await startApp({subscription: true});
	const claude = JSON.stringify(realpathSync(join(app.root, 'bin/claude')));
	const wrapper = `#!/bin/sh\n[ "$1" = --print ] && exec ${claude} --bare "$@"\nexec ${claude} "$@"\n`;
	app.env.FORKLINE_CLAUDE = app.write(join(app.root, 'bare-claude'), wrapper, {mode: 0o755});
	await app.start('checkout');
	expect((await refuseFork(app, 'checkout')).message).toMatch(/bare mode.*--no-model/);
});

test('a scribe does not bill usage credits that the user was never asked about', async () => {
	const app = await startApp({subscription: true});
	// Claude Code then goes by the plan that it has saved, which stands in for the one that its server would send.
	app.env.CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF = '1';
	await app.start('checkout', undefined, '--model=fable');
	await app.json('stop', 'checkout');
	const plan = {enabled: true, overageConsentRequired: true, planLimitsEndDate: '2020-01-01T00:00:00Z'};
	app.remember({
		cachedGrowthBookFeatures: {tengu_saffron_lattice: plan},
		cachedExtraUsageDisabledReason: null,
		oauthAccount: {
			accountUuid: 'a',
			organizationUuid: 'o',
			hasExtraUsageEnabled: true,
			billingType: 'stripe_subscription',
		},
	});
	expect((await refuseFork(app, 'checkout')).message).toContain('would bill usage credits');
	expect(listScribeRequests(app)).toEqual([]);
});
