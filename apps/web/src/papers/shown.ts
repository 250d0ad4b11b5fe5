import { keep } from '../state/kept.ts';
import { text } from '../state/shapes.ts';

/** The id of the paper that was last chosen. */
export const shownPaper = keep('view', 'papers.paper', text(), '');
