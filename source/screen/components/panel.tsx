import {Box, Text} from 'ink';
import {memo, type ReactNode} from 'react';
import {printable} from '../../text/printable.js';
import {textWidth, truncate} from '../../text/width.js';
import {type Span, styleSpan} from './theme.js';

/** One node for a line, and no work for a line that has not changed. */
const StyledLine = memo(({text}: {text: string}) => <Text wrap="truncate">{text || ' '}</Text>);

export const Line = ({spans}: {spans: readonly Span[]}) => <StyledLine text={spans.map(styleSpan).join('')} />;

export const Lines = ({lines}: {lines: readonly (readonly Span[])[]}) =>
	lines.map((spans, index) => <Line key={index} spans={spans} />);

type Props = {title: string; note?: string; width: number; height: number; padded?: boolean; children: ReactNode};

/** A frame with its title in the top edge. `height` is that of the inside. */
export function Panel({title, note = '', width, height, padded = true, children}: Props) {
	const right = note && width > note.length + 20 ? ` ${note} ` : '';
	const name = ` ${truncate(printable(title), width - 4 - textWidth(right))} `;
	const rule = '─'.repeat(Math.max(0, width - 2 - textWidth(name) - textWidth(right)));
	return (
		<Box flexDirection="column" width={width} flexShrink={0}>
			<Line
				spans={[
					{text: '┌', tone: 'faint'},
					{text: name, tone: 'strong'},
					{text: `${rule}${right}┐`, tone: 'faint'},
				]}
			/>
			<Box
				flexDirection="column"
				height={height + 1}
				borderStyle="single"
				borderTop={false}
				borderDimColor
				paddingX={padded ? 1 : 0}
				overflowY="hidden"
			>
				<Box flexDirection="column" flexShrink={0}>
					{children}
				</Box>
			</Box>
		</Box>
	);
}
