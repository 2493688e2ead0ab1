import type { Choices } from '../choices.ts';
import type { Review } from '../review/review.ts';
import type { TablePreview } from '../worker/import-host.ts';

export interface ReshapeProps {
  review: Review;
  table: TablePreview;
  choices: Choices;
}
