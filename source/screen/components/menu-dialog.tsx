import {Text} from 'ink';
import SelectInput, {type IndicatorProps, type ItemProps} from 'ink-select-input';
import {printable} from '../../text/printable.js';
import type {Menu} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {Lines, Panel} from './panel.js';

const Indicator = ({isSelected}: IndicatorProps) => <Text bold>{isSelected ? '❯ ' : '  '}</Text>;

const Item = ({isSelected, label}: ItemProps) => (
	<Text bold={isSelected} wrap="truncate">
		{label}
	</Text>
);

/** How many lines it takes to show all of a menu. */
export function measureMenu({lines, items}: Menu, width: number): number {
	const text = lines.flatMap(line => wrap(line, width - 4));
	return items.length + (text.length > 0 ? text.length + 1 : 0);
}

export function MenuDialog({menu, width, height}: {menu: Menu; width: number; height: number}) {
	const keyed = menu.items.some(item => item.key);
	const items = menu.items.map(({label, key = ' '}, value) => ({
		value,
		label: printable(keyed ? `${key}  ${label}` : label),
	}));
	const text = menu.lines.flatMap(line => wrap(line, width - 4));
	const room = Math.max(0, height - items.length - 1);
	const shown =
		text.length > room && room > 0
			? [...text.slice(0, room - 1), `… and ${text.length - room + 1} more lines`]
			: text.slice(0, room);
	return (
		<Panel title={menu.title} width={width} height={height}>
			<Lines lines={shown.length > 0 ? [...shown, ''].map(line => [{text: line}]) : []} />
			{/* The reducer owns the cursor: with the focus, the list answers a quick j j Enter with its first item, 20 times of 20. */}
			<SelectInput
				key={`${menu.title} ${menu.index} ${height}`}
				items={items}
				limit={height}
				initialIndex={menu.index}
				isFocused={false}
				indicatorComponent={Indicator}
				itemComponent={Item}
			/>
		</Panel>
	);
}
