// Giving back after a compaction, by the hooks of a live session whose transcript has been made 50 MB.
import {appendFileSync, readdirSync} from 'node:fs';
import {basename, join} from 'node:path';
import {rule} from '../support/context.js';
import {storeOf} from '../support/files.js';
import {transcript} from '../support/transcripts.js';
import {growTranscript} from './large-transcript.js';
import {inTurn} from './measure.js';
import {printRow} from './report.js';
import {sampleNode} from './samplers.js';
import {watchUsage} from './usage.js';

export const compactionTargets = {
	async compaction(app) {
		const {pid, claudeSessionId: sessionId} = await app.start('cart', rule);
		const projects = join(app.env.HOME, '.claude/projects');
		const path = join(
			projects,
			readdirSync(projects, {recursive: true}).find(name => name.endsWith(`${sessionId}.jsonl`)),
		);
		growTranscript(path, 50, {sessionId, cwd: app.project});
		const run = basename(
			readdirSync(join(storeOf(app), 'live')).find(name => name.endsWith('.order')),
			'.order',
		);
		const {env: probed, measure} = watchUsage(app);
		const env = {...probed, CLAUDE_PID: String(pid), FORKLINE_RUN: `${basename(storeOf(app))}/${run}`};
		function runHook(event, fields, ...more) {
			const homes = [app.state, join(app.env.HOME, '.config/forkline')];
			const args = [join(app.state, 'runtime/current/hook.cjs'), 'restore', ...homes, event, ...more];
			const input = {hook_event_name: event, session_id: sessionId, transcript_path: path, cwd: app.project, ...fields};
			return app.run(process.execPath, args, {env, input: JSON.stringify(input)});
		}
		async function giveBack() {
			const parts = await Promise.all(
				['1', '2', '3'].map(part => runHook('SessionStart', {source: 'compact'}, 'claude', part)),
			);
			if (!parts.some(({stdout}) => stdout.includes(rule))) throw new Error('the rule was not given back');
		}
		const goOn = () => appendFileSync(path, transcript(Date.now()).reply('One more step.').text());
		async function afterSummary() {
			goOn();
			await measure(2, () => runHook('PreCompact', {trigger: 'auto'}));
			return measure(3, giveBack);
		}
		function withNoHeadStart() {
			goOn();
			return measure(4, giveBack);
		}
		const [usual, cold, bare] = await inTurn(9, afterSummary, withNoHeadStart, sampleNode(app, ['-e', '0']));
		const target = {against: '`node -e 0`', atMost: 5};
		printRow('Giving back after a compaction of 50 MB', [usual.map(({time}) => time), bare], target);
		printRow('The same, if the summary took no time', [cold.map(({time}) => time), bare], target);
		const memory = [cold.map(each => each.memory), cold.map(() => 150)];
		printRow('Peak memory of that', memory, {against: 'the limit', unit: 'MB', atMost: 1});
	},
};
