// Modules that the bundles get in place of the ones that they import. Changes inside a package are in patches/.
import {resolve} from 'node:path';

const standInCode = {
	// Most text on the screen can be measured without Unicode's tables.
	'string-width': `
		import {quickWidth} from 'forkline:quick-text.js';
		export default text => quickWidth(text, slow => require('string-width').default(slow));`,
	// Commander would load child_process, which is slow, for a kind of command that Forkline does not have.
	'node:child_process': `
		export const spawn = (...args) => require('child_process').spawn(...args);`,
};

const useStandIn = ({path}) => ({path, namespace: 'stand-in'});

export const standIns = {
	name: 'stand-ins',
	setup(bundle) {
		// A patch imports a file of this folder as `forkline:NAME`.
		bundle.onResolve({filter: /^forkline:/}, ({path}) => ({path: resolve('.scripts', path.replace('forkline:', ''))}));
		bundle.onResolve({filter: /^yoga-layout$/}, () => ({path: resolve('source/screen/terminal/yoga.ts')}));
		bundle.onResolve({filter: /^string-width$/}, request =>
			request.namespace === 'stand-in' ? undefined : useStandIn(request),
		);
		bundle.onResolve({filter: /^node:child_process$/}, request =>
			request.importer.includes('/node_modules/commander/') ? useStandIn(request) : undefined,
		);
		bundle.onLoad({filter: /./, namespace: 'stand-in'}, ({path}) => ({contents: standInCode[path], resolveDir: '.'}));
	},
};
