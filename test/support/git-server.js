// Git servers on loopback, each with one repository. `ada` and `bob` may push to it, and `cy` may only read.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdirSync} from 'node:fs';
import {createServer} from 'node:http';
import {dirname, join} from 'node:path';
import {buffer} from 'node:stream/consumers';
import {execa} from 'execa';
import {eventually} from './eventually.js';
import {cacheFolder} from './outside-package.js';
import {which} from './programs.js';

export const password = 'made-up-for-a-test';

/** Gives a world a name in git, and a stored password for the server. */
export async function signIn(world, name, {url}) {
	await world.git('config', '--global', 'user.name', name);
	await world.git('config', '--global', 'user.email', `${name.toLowerCase()}@example.com`);
	await world.git('config', '--global', 'credential.helper', 'store');
	if (url.startsWith('http'))
		world.write(
			join(world.env.HOME, '.git-credentials'),
			`http://${name.toLowerCase()}:${password}@${new URL(url).host}\n`,
		);
}

async function listen(server) {
	await once(server.listen(0, '127.0.0.1'), 'listening');
	return server.address().port;
}

/** Git's own `http-backend`. `server.cut` is asked before each request, and may say at what share of it or of its answer the link goes. */
export async function startHttpBackend(world, onEnd) {
	const bare = join(world.root, 'served/shop.git');
	await world.git('init', '--bare', bare);
	const server = {bare, isPublic: false, sent: 0, cut: () => undefined};
	const http = createServer(async (request, response) => {
		const {pathname, search} = new URL(request.url, 'http://127.0.0.1');
		const [user, given] = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64')
			.toString()
			.split(':');
		const writes = request.url.includes('receive-pack');
		if (given !== password && (writes || !server.isPublic))
			return response.writeHead(401, {'www-authenticate': 'Basic'}).end();
		if (writes && user === 'cy') return response.writeHead(403).end();
		const {inRequest = 1, inAnswer = 1} = server.cut(request) ?? {};
		const keep = (bytes, share) => bytes.subarray(0, Math.floor(share * bytes.length));
		const env = {
			GIT_PROJECT_ROOT: dirname(bare),
			GIT_HTTP_EXPORT_ALL: '1',
			PATH_INFO: pathname,
			QUERY_STRING: search.slice(1),
			REQUEST_METHOD: request.method,
			REMOTE_USER: user,
			CONTENT_TYPE: request.headers['content-type'],
			HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
			GIT_PROTOCOL: request.headers['git-protocol'],
		};
		const input = keep(await buffer(request).catch(() => Buffer.alloc(0)), inRequest);
		const {stdout} = await world.run('git', ['http-backend'], {
			env,
			input,
			encoding: 'buffer',
			reject: false,
			stripFinalNewline: false,
		});
		if (inRequest < 1) return response.destroy();
		const answer = Buffer.from(stdout);
		const end = answer.indexOf('\r\n\r\n');
		const headers = Object.fromEntries(
			String(answer.subarray(0, end))
				.split('\r\n')
				.map(line => line.split(': ')),
		);
		const body = answer.subarray(end + 4);
		server.sent += body.length;
		response.writeHead(Number.parseInt(headers.Status ?? '200', 10), {...headers, 'content-length': body.length});
		if (inAnswer < 1) response.write(keep(body, inAnswer), () => response.destroy());
		else response.end(body);
	});
	server.url = `http://127.0.0.1:${await listen(http)}/shop.git`;
	server.stop = () => http.close().closeAllConnections();
	onEnd(server.stop);
	return server;
}

async function fetchGitea() {
	const prefix = cacheFolder('gitea-1.25.5');
	const program = join(prefix, 'bin/gitea');
	if (existsSync(program)) return program;
	if (!which('micromamba')) throw new Error('Gitea comes from conda-forge. Install micromamba, then run this again.');
	await execa('micromamba', [
		'create',
		'--yes',
		'--prefix',
		prefix,
		'--channel',
		'conda-forge',
		'--no-deps',
		'gitea=1.25.5',
	]);
	return program;
}

/** The real Gitea, with a private repository. */
export async function startGitea(world, onEnd) {
	const [program, home, probe] = [await fetchGitea(), join(world.root, 'gitea'), createServer()];
	const port = await listen(probe);
	await once(probe.close(), 'close');
	const settings = {
		'': ['I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true'],
		'[server]': ['HTTP_ADDR = 127.0.0.1', `HTTP_PORT = ${port}`, 'DISABLE_SSH = true', 'OFFLINE_MODE = true'],
		'[database]': ['DB_TYPE = sqlite3', 'SQLITE_TIMEOUT = 30000', `PATH = ${home}/gitea.db`],
		'[repository]': [`ROOT = ${home}/repositories`],
		'[security]': ['INSTALL_LOCK = true'],
		'[cron.update_checker]': ['ENABLED = false'],
	};
	const config = world.write(join(home, 'app.ini'), `${Object.entries(settings).flat(2).join('\n')}\n`);
	const flags = ['--work-path', home, '--config', config];
	const env = {PATH: world.env.PATH, HOME: home};
	mkdirSync(join(home, 'data'));
	await world.run(program, [...flags, 'migrate'], {env});
	for (const name of ['ada', 'bob', 'cy']) {
		const account = [
			'--username',
			name,
			'--password',
			password,
			'--email',
			`${name}@example.com`,
			'--must-change-password=false',
		];
		await world.run(program, [...flags, 'admin', 'user', 'create', ...account], {env});
	}
	const child = spawn(program, [...flags, 'web'], {env, stdio: 'ignore'});
	onEnd(() => child.kill('SIGKILL'));
	const headers = {authorization: `Basic ${btoa(`ada:${password}`)}`, 'content-type': 'application/json'};
	async function ask(method, path, body) {
		const answer = await fetch(`http://127.0.0.1:${port}/api/v1/${path}`, {
			method,
			headers,
			body: JSON.stringify(body),
		});
		if (!answer.ok) throw new Error(await answer.text());
		return true;
	}
	await eventually(() => ask('GET', 'user'));
	await ask('POST', 'user/repos', {name: 'shop', private: true});
	await ask('PUT', 'repos/ada/shop/collaborators/bob', {permission: 'write'});
	await ask('PUT', 'repos/ada/shop/collaborators/cy', {permission: 'read'});
	return {url: `http://127.0.0.1:${port}/ada/shop.git`, bare: join(home, 'repositories/ada/shop.git')};
}
