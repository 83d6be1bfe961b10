// Preloaded into Node, it hides /proc as macOS lacks it. `ps` goes on working.
const fs = require('node:fs');

for (const name of ['readFileSync', 'readlinkSync', 'readdirSync']) {
	const real = fs[name];
	fs[name] = (path, ...rest) => real(/^\/proc(\/|$)/.test(path) ? '/no-proc' : path, ...rest);
}
require('node:module').syncBuiltinESMExports();
