import {join} from 'node:path';

/** Another git project in the same world, which Claude trusts. Returns its folder. */
export async function addProject(app, name) {
	const cwd = join(app.env.HOME, name);
	app.write(join(cwd, 'README.md'), `# ${name}\n`);
	for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Begin']]) await app.run('git', args, {cwd});
	const path = join(app.env.HOME, '.claude.json');
	const state = JSON.parse(app.read(path));
	app.write(path, JSON.stringify({...state, projects: {...state.projects, [cwd]: {hasTrustDialogAccepted: true}}}));
	return cwd;
}
