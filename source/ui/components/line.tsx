import {Text} from 'ink';
import {memo} from 'react';
import {type Span, styleSpan} from './theme.js';

/** One node for a line, and no work for a line that has not changed. */
const StyledLine = memo(({text}: {text: string}) => <Text wrap="truncate">{text || ' '}</Text>);

export const Line = ({spans}: {spans: readonly Span[]}) => <StyledLine text={spans.map(styleSpan).join('')} />;

export const Lines = ({lines}: {lines: readonly (readonly Span[])[]}) =>
	lines.map((spans, index) => <Line key={index} spans={spans} />);
