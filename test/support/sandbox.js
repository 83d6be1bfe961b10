import {join} from 'node:path';
import {expect} from 'vitest';
import {startApp} from './app.js';
import {storeOf} from './files.js';
import {ensureProgram} from './programs.js';
import {callIn, firstLineMark, forklineTool} from './script.js';

export function ensureSandbox() {
	if (process.platform !== 'linux') return;
	ensureProgram('bwrap', 'bubblewrap');
	ensureProgram('socat');
}

/** Runs a skill whose model makes these calls, and returns their results. No dialog is answered on the way. */
async function runSkill(app, terminal, line, mark, ...calls) {
	const results = [];
	const replies = [...calls, {text: `Finished ${line}.`}].map(reply => request => {
		if (request.result !== undefined) results.push(request.result);
		return reply;
	});
	app.model.on(mark, ...replies);
	await terminal.say(`/forkline:${line}`);
	await terminal.sees(`Finished ${line}.`);
	await app.session('checkout', 'idle');
	return results;
}

/** The story of a session in Claude Code's own sandbox. */
export async function useSkillsInSandbox({host, storeInProject = false}) {
	ensureSandbox();
	const app = await startApp({host});
	if (storeInProject) {
		app.write('.git/info/exclude', 'state\n');
		app.state = join(app.project, 'state');
		app.env.FORKLINE_HOME = app.state;
	}
	const sandbox = {enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({sandbox}));
	await app.json('work', 'start', 'refunds');
	await app.start('checkout', undefined, '--permission-mode', 'manual', '--claude-arg=--allowedTools=Bash');

	const readJournal = () => app.read(join(storeOf(app), 'journal.jsonl'));
	const commands = ['list --json', 'stop self', 'fork self', 'send self hello', 'rename self checkout'];
	const command = `${commands.map(each => `forkline ${each} 2>&1`).join('; ')}; true`;
	const output = await callIn(app, 'checkout', {tool: 'Bash', input: {command}});
	expect(output).toContain('each status is the last one known');
	expect(output).toContain('"status":"working"');
	expect(output.match(/runs in a sandbox.*\nhint: .*MCP tools.*excludedCommands/g)).toHaveLength(4);
	expect(readJournal()).not.toMatch(/run\.ended|handoff\.created/);

	const terminal = await app.attach('checkout');
	const skill = (...args) => runSkill(app, terminal, ...args);
	const pickup = input => forklineTool('handoff_pickup', input);
	const work = input => forklineTool('work_item', input);
	const note = forklineTool('handover_put', {text: '## OBJECTIVE\n\nUse quince.'});
	expect(await skill('handoff first', 'if any: first', note)).toEqual([expect.stringContaining('Saved revision 1')]);
	expect((await skill('handoff status', 'if any: status', pickup({action: 'status'})))[0]).toContain('fresh');
	expect((await skill('handoff resume', 'if any: resume', forklineTool('handover_get')))[0]).toContain('Use quince.');
	const [briefing, archived] = await skill('pickup main', 'is named: main', pickup(), pickup({action: 'done'}));
	expect(briefing).toMatch(/Use quince\..*call handoff_pickup with \{"action":"done"/s);
	expect(archived).toContain('Archived');

	const steps = [work(), work({action: 'resume'}), work({action: 'advance', evidence: 'The plan is agreed.'})];
	const [inspected, resumed, advanced] = await skill('resume refunds', 'is named: refunds', ...steps);
	expect(inspected).toContain('Nothing was changed.');
	expect(resumed).toContain('Resumed at');
	expect(advanced).toContain((await app.json('work', 'summary')).summary);
	expect(advanced).not.toContain(/Phase: \w+/.exec(inspected)[0]);

	await skill('fork add refunds', 'is for: add refunds', forklineTool('fork_session', {goal: 'add refunds'}));
	await app.model.received(firstLineMark);
	await app.session('add-refunds', 'idle');
	const fork = (await app.handoffs()).find(({task}) => task === 'add-refunds');
	expect(app.read(fork.path)).toContain("the agent's words");

	await skill(
		'message add-refunds hi',
		'and what: add-refunds',
		forklineTool('send_message', {to: 'add-refunds', text: 'Mind the cents.'}),
	);
	await app.model.received('] Mind the cents.');

	// Outside the skill, the user is asked.
	app.model.on('Carry on.', forklineTool('fork_session', {goal: 'unasked'}));
	await terminal.say('Carry on.');
	expect((await app.session('checkout', 'waiting')).waitingFor).toContain('permission');
	expect(readJournal()).not.toContain('unasked');
}
