import {findDialogKeys} from './find.js';
import {readerKeys} from './reader.js';

export const readingDialogGroups = [findDialogKeys, readerKeys];
