// Modules that the bundles get in place of the ones that they import. Changes inside a package are in patches/.
import {resolve} from 'node:path';

const standInCode = {
	// Most text on the screen can be measured without Unicode's tables.
	'string-width': `
		import {quickWidth} from 'forkline:quick-text.js';
		export default text => quickWidth(text, slow => require('string-width').default(slow));`,
	// Loading child_process takes a fifth of a hook's time, so it waits until a child is started.
	'node:child_process': `
		export const spawn = (...args) => require('child_process').spawn(...args);
		export const spawnSync = (...args) => require('child_process').spawnSync(...args);`,
};

/** The files that hooks and `list` load, and that seldom start a child. */
const seldomStartsChild = /\/node_modules\/commander\/|\/source\/system\/[^/]+$|\/source\/store\/jobs\.ts$/;

const useStandIn = ({path}) => ({path, namespace: 'stand-in'});

export const standIns = {
	name: 'stand-ins',
	setup(bundle) {
		// A patch imports a file of this folder as `forkline:NAME`.
		bundle.onResolve({filter: /^forkline:/}, ({path}) => ({path: resolve('.scripts', path.replace('forkline:', ''))}));
		bundle.onResolve({filter: /^yoga-layout$/}, () => ({path: resolve('source/screen/terminal/yoga.ts')}));
		bundle.onResolve({filter: /^string-width$/, namespace: 'file'}, useStandIn);
		bundle.onResolve({filter: /^node:child_process$/}, request =>
			seldomStartsChild.test(request.importer) ? useStandIn(request) : undefined,
		);
		bundle.onLoad({filter: /./, namespace: 'stand-in'}, ({path}) => ({contents: standInCode[path], resolveDir: '.'}));
	},
};
