const drawn = '─│┌┐└┘├↳❯○●◆◇◌·✓✗…‹›←→↵•▸�';
const plain = '-|++`+|`>o*!+.-vx~<><>$*>?';

/** Swaps each of Forkline's own glyphs for an ASCII character, which is as wide. */
export const toAscii = (text: string) =>
	text.replace(/[^\u0000-\u007f]/g, glyph => plain[drawn.indexOf(glyph)] ?? glyph);
