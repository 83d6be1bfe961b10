/** A 53-bit hash, never 0. Among a million ids, the chance that any two share one is below 1 in 10,000. */
export function hashId(id: string): number {
	let low = 0x811c9dc5;
	let high = 0x9e3779b9;
	for (let index = 0; index < id.length; index++) {
		low = Math.imul(low ^ id.charCodeAt(index), 0x01000193);
		high = Math.imul(high ^ id.charCodeAt(index), 0x85ebca6b);
		high ^= high >>> 15;
	}
	return (low >>> 11) * 2 ** 32 + (high >>> 0) || 1;
}

/** The slot that holds a hash, or else the empty one where it belongs. */
function findSlot(slots: Float64Array, value: number): number {
	let slot = (value >>> 0) % slots.length;
	while (slots[slot] !== 0 && slots[slot] !== value) slot = (slot + 1) % slots.length;
	return slot;
}

/** Remembers ids in a fraction of the memory that a Set of them takes. */
export class SeenIds {
	private slots = new Float64Array(256);
	private count = 0;

	add(id: string): 'new' | 'seen' {
		const value = hashId(id);
		const slot = findSlot(this.slots, value);
		if (this.slots[slot] === value) return 'seen';
		this.slots[slot] = value;
		this.count++;
		if (this.count * 2 > this.slots.length) this.grow();
		return 'new';
	}

	private grow(): void {
		const larger = new Float64Array(this.slots.length * 2);
		for (const value of this.slots) if (value !== 0) larger[findSlot(larger, value)] = value;
		this.slots = larger;
	}
}
