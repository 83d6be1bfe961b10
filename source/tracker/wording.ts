import {count} from '../text/template.js';
import type {HandoffView} from './views.js';

export function handoffProgress({scribe}: HandoffView, now: number): string {
	if (!scribe) return '';
	const seconds = Math.max(0, Math.round((now - scribe.startedAt) / 1000));
	return scribe.characters > 0
		? `writing, ${count(scribe.characters, 'character')}, ${seconds} s`
		: `reading the conversation, ${seconds} s`;
}
