import {expect, test} from 'vitest';
import {applyAccount, describeAccount} from '../../../source/agents/claude/account-variables.js';
import {pickRestrictions} from '../../../source/agents/claude/settings.js';

const gateway = {ANTHROPIC_BASE_URL: 'https://gateway.example', ANTHROPIC_AUTH_TOKEN: 'hush-1'};
const apply = (session, shell, live) => applyAccount(describeAccount(session), {shell, live});

test.each([
	['ANTHROPIC_API_KEY', 'hush'],
	['ANTHROPIC_FOUNDRY_AUTH_TOKEN', 'hush'],
	['ANTHROPIC_CUSTOM_HEADERS', 'X-Key: hush'],
	['CLAUDE_CODE_OAUTH_TOKEN', 'hush'],
	['AWS_SECRET_ACCESS_KEY', 'hush'],
	['HTTPS_PROXY', 'http://me:hush@proxy.example:8080'],
	['https_proxy', 'me:p@ss/hush@proxy.example'],
	['ANTHROPIC_BASE_URL', 'https://gateway.example/v1?key=hush'],
])('%s is stored without its secret, and taken from the shell again', (name, value) => {
	const environment = {[name]: value};
	expect(JSON.stringify(describeAccount(environment))).not.toContain('hush');
	expect(apply(environment, environment)).toEqual({environment, missing: []});
});

test("the shell's own selectors go, and its other variables stay", () => {
	const shell = {CLAUDE_CONFIG_DIR: '/work', ANTHROPIC_API_KEY: 'key', CLAUDE_CODE_USE_VERTEX: '1', EDITOR: 'vi'};
	expect(apply({AWS_PROFILE: 'own'}, shell).environment).toEqual({AWS_PROFILE: 'own', EDITOR: 'vi'});
});

test("a new secret is taken, unless it is another endpoint's or the old one still lives", () => {
	const rotated = {...gateway, ANTHROPIC_AUTH_TOKEN: 'hush-2'};
	expect(apply(gateway, rotated).environment).toEqual(rotated);
	expect(apply(gateway, rotated, [gateway]).environment).toEqual(gateway);
	expect(apply(gateway, {ANTHROPIC_AUTH_TOKEN: 'hush-2'}).missing).toEqual(['ANTHROPIC_AUTH_TOKEN']);
});

test("a cloud's keys are needed only by a session on that cloud", () => {
	const keys = {AWS_SESSION_TOKEN: 'hush'};
	expect(apply(keys, {}).missing).toEqual([]);
	expect(apply({...keys, CLAUDE_CODE_USE_BEDROCK: '1'}, {}).missing).toEqual(['AWS_SESSION_TOKEN']);
});

test('only what restricts is picked from a command line', () => {
	const settings = JSON.stringify({
		env: {KEY: 'hush'},
		permissions: {allow: ['Bash'], deny: ['Read(/a)', 'Read(//b)']},
	});
	const flags = ['--allowedTools', 'Bash', '--disallowedTools', 'Edit', 'Write', '--settings', settings, 'a prompt'];
	const kept = JSON.stringify({permissions: {deny: ['Read(//shop/a)', 'Read(//b)']}});
	expect(pickRestrictions(flags, '/shop')).toEqual(['--disallowedTools', 'Edit', 'Write', '--settings', kept]);
});
