export type TreeNode = {id: string; parent?: string; createdAt?: number};

export type TreeRow<Node> = {
	node: Node;
	/** The lines drawn to the left of the node, two columns a level. */
	prefix: string;
	/** How many nodes a fold hides under it. */
	folded: number;
	hasForks: boolean;
};

/** From this depth on, a chain of single forks runs straight down. */
const chainDepth = 2;
const widestPrefix = 16;

/** Where a node is drawn: `lead` holds its ancestors' lines, and `joint` ties it to its source. */
type Slot<Node> = {node: Node; lead: string; joint: string; onlyFork: boolean};

const shortenPrefix = (prefix: string) =>
	prefix.length > widestPrefix ? `… ${prefix.slice(2 - widestPrefix)}` : prefix;

function countUnder<Node extends TreeNode>(forks: Map<string, Node[]>, id: string): number {
	const found = [...(forks.get(id) ?? [])];
	for (const node of found) found.push(...(forks.get(node.id) ?? []));
	return found.length;
}

/**
 * Lays out nodes given oldest first: the newest root on top, forks in order under their source. A node whose
 * source is not among the nodes before it is a root, so no input can make a cycle.
 */
export function layOut<Node extends TreeNode>(nodes: readonly Node[], folds: ReadonlySet<string> = new Set()) {
	const forks = new Map<string, Node[]>();
	const stack: Slot<Node>[] = [];
	for (const node of nodes) {
		const siblings = node.parent === undefined ? undefined : forks.get(node.parent);
		if (siblings) siblings.push(node);
		else stack.push({node, lead: '', joint: '', onlyFork: false});
		forks.set(node.id, []);
	}
	// A past conversation is recorded later than it was held.
	stack.sort((one, other) => (one.node.createdAt ?? 0) - (other.node.createdAt ?? 0));
	const rows: TreeRow<Node>[] = [];
	for (let place = stack.pop(); place; place = stack.pop()) {
		const {node, lead, joint} = place;
		const own = forks.get(node.id) ?? [];
		const folded = folds.has(node.id) ? countUnder(forks, node.id) : 0;
		rows.push({node, prefix: shortenPrefix(lead + joint), folded, hasForks: own.length > 0});
		if (folded > 0) continue;
		const onlyFork = own.length === 1;
		const chained = onlyFork && place.onlyFork && (lead + joint).length >= 2 * chainDepth;
		const below = chained ? lead : shortenPrefix(lead + (joint === '├─' ? '│ ' : ' '.repeat(joint.length)));
		for (const [fromLast, fork] of own.toReversed().entries()) {
			const branch = fromLast === 0 ? '└─' : '├─';
			stack.push({node: fork, lead: below, joint: chained ? '↳ ' : branch, onlyFork});
		}
	}
	return rows;
}

/** The nodes that pass, with every source above them, so that forks keep their place. */
export function withSources<Node extends TreeNode>(nodes: readonly Node[], passes: (node: Node) => boolean): Node[] {
	if (nodes.every(passes)) return [...nodes];
	const needed = new Set<string | undefined>();
	for (const node of nodes.toReversed()) {
		if (needed.has(node.id) || passes(node)) needed.add(node.id).add(node.parent);
	}
	return nodes.filter(node => needed.has(node.id));
}
