import {inMebibytes, type Manifest, measureParcel, pieceSize} from '../../features/carry/manifest.js';
import type {Transfer} from '../../model/handoffs/transfer.js';
import type {Ends} from './ends.js';

/** So many pieces are on their way at once, which hides the link's delay. */
const piecesAtOnce = 4;

/** Has a parcel packed, and moves those of its bytes that have not arrived. `known` are commits that need not go. */
export async function sendParcel(
	{source, destination}: Ends,
	{id: handoff, wishes}: Transfer,
	known: string[],
	begin: (step: string) => Promise<void>,
): Promise<Manifest> {
	await begin(`packing on ${source.name}`);
	const manifest = await source.call('packParcel', {handoff, known, withChanges: wishes.withChanges});
	const size = measureParcel(manifest.files);
	const start = await destination.call('offerParcel', {handoff, manifest});

	async function read(offset: number) {
		const piece = {handoff, sum: manifest.sum, offset};
		return {...piece, data: await source.call('readPiece', piece)};
	}

	for (let done = start; done < size; done += piecesAtOnce * pieceSize) {
		await begin(`sending to ${destination.name}, ${inMebibytes(done)} of ${inMebibytes(size)} MiB`);
		const offsets = Array.from({length: piecesAtOnce}, (_, index) => done + index * pieceSize);
		const pieces = await Promise.all(offsets.filter(offset => offset < size).map(read));
		await Promise.all(pieces.map(piece => destination.call('writePiece', piece)));
	}
	return manifest;
}
