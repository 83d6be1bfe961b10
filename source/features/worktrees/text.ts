import {step} from '../../hints.js';

/** Each is named. With `isBrief`, those of one name in many folders, such as `__pycache__/`, are named once. */
export function describeIgnored(ignored: string[], isBrief = false): string[] {
	if (ignored.length === 0) return [];
	const byName = new Map<string, string[]>();
	for (const path of ignored) {
		const name = isBrief ? path.replace(/^.*\/(?=.)/s, '') : path;
		byName.set(name, [...(byName.get(name) ?? []), path]);
	}
	const names = [...byName].flatMap(([name, paths]) =>
		paths.length > 3 ? `${name} in ${paths.length} places` : paths,
	);
	return [`Deletes what git ignores there: ${names.join(', ')}`];
}

export const stopIt = step('stop', {}, {inShell: 'stop it first', onScreen: 'stop it first, with % on its row'});

export const landAgain = (inShell: string) => step('worktree land', {}, {inShell, onScreen: 'press % again'});
