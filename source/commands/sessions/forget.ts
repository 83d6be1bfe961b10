import type {Command} from 'commander';
import {forgetSession, planForgetting} from '../../features/forget/forget.js';
import {openProject} from '../../store/project.js';
import {forgetLines, forgetQuestion} from '../../wording/forget.js';
import {addressed} from '../shared/asker.js';
import {print, remark, wantsJson} from '../shared/output.js';
import {confirm} from '../shared/terminal.js';

export function define(command: Command): void {
	command
		.description("list all that Forkline holds of a session's text, then delete it for good")
		.argument('<session>')
		.option('-y, --yes', 'delete without asking')
		.action(async (query: string, {yes}: {yes?: boolean}) => {
			const project = openProject();
			const plan = await planForgetting(project, query);
			const {id, name} = plan.session;
			if (!wantsJson()) forgetLines(plan).forEach(remark);
			if (!(yes || (await confirm(forgetQuestion(plan), plan)))) {
				const advice = `Nothing was deleted. To delete this, run \`forkline forget --yes ${addressed(id)}\`.`;
				return print({...plan, forgotten: false}, advice);
			}
			const listed = plan.handoffs.map(handoff => handoff.id);
			await forgetSession(project, id, listed);
			return print({...plan, forgotten: true}, `Forgot ${name || id}.`);
		});
}
