import {readFileSync} from 'node:fs';

const letters = 'Kq7Zx2Lm9Vt4Rb6Nw1Yc8Hd3Jf5Pg0SaUe7Io2Tk';

/** Made up, and put together here, so that no scanner of a forge takes the repository for a leak. */
const values = {
	P: ['Plum7788!', 'hunter2x9', 'S3cr3t-Quince', 'x9#Lm2%vQ', 'winter2031'],
	T: [letters.slice(0, 32), `${letters.slice(9, 20)}_${letters.slice(20)}-x`, letters.slice(4, 28).toLowerCase()],
	H: ['9fc3b02d0ae598e95dc970b74767f193', '0c'.repeat(4) + 'a94f37be12d85c60'.repeat(3)],
	B: [`${letters.slice(0, 20)}+/${letters.slice(19)}=`, btoa('deploy:winter-quince')],
	K: [`${letters}+/${letters.slice(0, 22)}`],
};

export function readLines(name) {
	const lines = readFileSync(new URL(`../documents/secrets/${name}`, import.meta.url), 'utf8').split('\n');
	return lines.filter(line => line !== '' && !line.startsWith('# ')).map(line => line.replaceAll('⏎', '\n'));
}

/** A form with each of the sample values in turn: its text, and the secrets in it. */
export function fillForm(form) {
	return values.P.map((_, turn) => {
		const sample = kind => values[kind][turn % values[kind].length];
		const marked = form
			.replace(/«([PTHBK])»/g, '«{$1}»')
			.replace(/\{([PTHBK])\}/g, (_, kind) => sample(kind))
			.replace(/(BEGIN|END)_KEY/g, `-----$1 ${'RSA PRIVATE'} KEY-----`);
		return {text: marked.replace(/[«»]/g, ''), secrets: [...marked.matchAll(/«(.*?)»/g)].map(match => match[1])};
	});
}

/** Whether any five characters in a row of a secret are left, other than those that the form has elsewhere. */
export function leaks({text, secrets}, cleaned) {
	const around = `${secrets.reduce((rest, secret) => rest.replace(secret, '\0'), text)} [redacted token password key]`;
	const pieces = secrets.flatMap(secret => [...secret.slice(4)].map((_, start) => secret.slice(start, start + 5)));
	return pieces.some(piece => cleaned.includes(piece) && !around.includes(piece));
}
