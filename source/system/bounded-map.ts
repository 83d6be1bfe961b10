const keptEntries = 2000;

/** Sets a key as a map's newest. A map that has grown large loses its older half, except for the `pinned` keys. */
export function setNewest<Value>(
	map: Map<string, Value>,
	key: string,
	value: Value,
	pinned?: ReadonlySet<string>,
): void {
	map.delete(key);
	map.set(key, value);
	if (map.size <= 2 * keptEntries) return;
	const oldest = [...map.keys()].slice(0, keptEntries);
	for (const old of oldest) if (!pinned?.has(old)) map.delete(old);
}
