import {loadLayoutEngine} from '../screen/terminal/yoga.js';
import {openProject} from '../store/project.js';
import {readSettings, wantsAscii} from '../store/settings.js';

/** `forkline` with no arguments: the screen, on the project of the current folder. */
export async function runScreen(): Promise<void> {
	// The layout engine is compiled while the screen's own code loads.
	const loading = loadLayoutEngine();
	const {showScreen} = await import('../screen/screen.js');
	const {listJoinedApis, openJoinedApi} = await import('../api/joined/joined-api.js');
	await (await import('./shared/misplaced.js')).joinSplitStores();
	await loading;
	const {keys, theme, mouse, notify, hideEnded} = readSettings();
	await showScreen({
		project: openJoinedApi(openProject(), process.cwd()),
		listProjects: listJoinedApis,
		watchOthers: async (...given) => (await import('../api/watch-others.js')).watchOtherProjects(...given),
		settings: {keys, theme, mouse, notify, hideEnded, ascii: wantsAscii()},
	});
}
