import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from './app.js';
import {eventually} from './eventually.js';

test("the world's Claude Code does not try to clone its plugin marketplace", async () => {
	const app = await startApp({host: 'tmux'});
	// This comes before the launch, so that even a failing run reaches no network.
	expect(app.env.CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL).toBe('1');

	await app.start('checkout');
	const readState = () => JSON.parse(app.read(join(app.env.HOME, '.claude.json')));
	await eventually(() => readState().officialMarketplaceAutoInstallAttempted);
	expect(readState().officialMarketplaceAutoInstallFailReason).toBe('policy_blocked');
});
