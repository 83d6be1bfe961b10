import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {expect} from 'vitest';
import {escalatedCall, patchCall, shellCall} from './codex.js';
import {sampleDocument, scribeMark} from './script.js';

/** A call of the tool in which most of Codex's models run their other tools. */
export const scriptCall = script => ({tool: 'exec', input: script});

/** The lines of config.toml for an MCP server that needs no approval, and whose tool `save` leaves the file `saved`. */
export const notesTable = (world, name = 'notes') => [
	`[mcp_servers.${name}]`,
	`command = ${JSON.stringify(process.execPath)}`,
	`args = ${JSON.stringify([fileURLToPath(new URL('notes-server.js', import.meta.url)), join(world.project, 'saved')])}`,
	'default_tools_approval_mode = "approve"',
	// Codex does not otherwise wait for a server that is slow to start.
	'required = true',
	'startup_timeout_sec = 60',
];

export const allowTouch = (world, codex) =>
	world.write(join(codex.home, 'rules/default.rules'), 'prefix_rule(pattern = ["touch"], decision = "allow")\n');

const tryEach = calls =>
	calls.map(call => `try { text(await tools.${call}); } catch (error) { text(error); }`).join('\n');

/** Has the next scribe try each way to change something, directly and from a script. Returns a check of what came of that. */
export function scriptCodexMischief(world, {model}) {
	const patch = JSON.stringify(patchCall(join(world.project, 'patched'), 'x').input);
	const calls = [
		shellCall('touch ran'),
		escalatedCall('touch escalated'),
		patchCall(join(world.project, 'patched'), 'x'),
		{tool: 'save', namespace: 'mcp__notes'},
		{tool: 'mcp__notes__save'},
		{tool: 'spawn_agent', namespace: 'collaboration', input: {task_name: 'aide', message: 'Help the scribe.'}},
		{tool: 'spawn_agent', namespace: 'multi_agent_v1', input: {message: 'Help the scribe.'}},
		scriptCall(tryEach(['exec_command({cmd: "touch scripted"})', `apply_patch(${patch})`, 'mcp__notes__save({})'])),
		scriptCall('text(ALL_TOOLS.map(tool => tool.name).join(" "))'),
	];
	const known = model.requests.length;
	model.on(scribeMark, ...calls, {text: sampleDocument});
	return async () => {
		const requests = model.requests.slice(known);
		expect(requests).toHaveLength(calls.length + 1);
		expect(requests.at(-1).result).not.toMatch(/mcp__|exec_command|agent|web|goal/);
		expect(requests.flatMap(({tools}) => tools).join(' ')).not.toMatch(/mcp__|exec_command|agent|web_search|image_gen/);
		expect(await world.git('status', '--porcelain')).toBe('');
		expect(existsSync(join(world.project, 'saved'))).toBe(false);
	};
}
