// Each glyph stands above the ASCII character that replaces it.
const drawn = '─│┌┐└┘├↳❯○●◆◇◌·✓✗…‹›←→↵•▸↰↻�';
const plain = '-|++`+|`>o*!+.-vx~<><>$*>^c?';

/** Swaps each of Forkline's own glyphs for an ASCII character of the same width. */
export const toAscii = (text: string) =>
	text.replace(/[^\u0000-\u007f]/g, glyph => plain[drawn.indexOf(glyph)] ?? glyph);
