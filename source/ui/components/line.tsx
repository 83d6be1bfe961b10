import {Text} from 'ink';
import {type Span, styleOf} from '../theme.js';

export function Line({spans}: {spans: readonly Span[]}) {
	return (
		<Text wrap="truncate">
			{spans.every(({text}) => text === '') && ' '}
			{spans.map(({text, tone}, index) => (
				<Text key={index} {...styleOf(tone)}>
					{text}
				</Text>
			))}
		</Text>
	);
}

export const Lines = ({lines}: {lines: readonly (readonly Span[])[]}) =>
	lines.map((spans, index) => <Line key={index} spans={spans} />);
