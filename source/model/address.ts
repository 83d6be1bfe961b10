// What is on another machine is named `<machine>:<name>`.

/** A name or an id as it is typed on this machine. With no machine, it is on this one. */
export const qualify = (machine: string | null, name: string) => (machine === null ? name : `${machine}:${name}`);

export const addressOn = (machine: string | null) => ({machine, address: (name: string) => qualify(machine, name)});

type Address = {machine: string | null; bare: string};

/** For an address in the screen's lists. No id and no whole path of this machine has a colon before its first slash. */
export function splitMachine(text: string): Address {
	const [, machine = null, bare = text] = /^([^:/]+):(.*)$/s.exec(text) ?? [];
	return {machine, bare};
}
