import type {Form} from '../state/form.js';
import {bodyHeight, type ScreenState} from '../state/state.js';
import {FormDialog} from './form-dialog.js';

export function FormOverList({state, form}: {state: ScreenState; form: Form}) {
	return <FormDialog form={form} width={state.size.columns} height={bodyHeight(state)} />;
}
