import { z } from 'zod';
import { followPaths } from '../edits/parts';
import { LIMITS } from './limits';
import type { Pipeline } from './pipeline';

const commentSchema = z.strictObject({
  path: z
    .array(z.union([z.string().max(1024), z.int().nonnegative()]))
    .max(100)
    .describe('The keys and positions that lead to what it is about, such as ["indexes", 0, "fields", 2].'),
  position: z.enum(['above', 'beside', 'end']).describe('`end` is below the whole text, and takes an empty path.'),
  // Anything after a line break would be read as part of the pipeline.
  text: z
    .string()
    .max(LIMITS.fileBytes)
    .regex(/^#[^\n\r\0]*$/, 'A comment is one line that starts with "#"'),
});
/** One line of comment in the YAML view. */
export type Comment = z.infer<typeof commentSchema>;

export const commentsSchema = z.array(commentSchema);

/** A mapping with what people wrote about it. */
export interface Written {
  pipeline: Pipeline;
  comments: Comment[];
}

/** Each of them at the place that its path has in the edited pipeline. It goes when its field or its filter goes. */
export function carryOver<Placed extends Pick<Comment, 'path'>>(
  placed: Placed[],
  before: Pipeline,
  after: Pipeline,
): Placed[] {
  if (placed.length === 0 || before === after) return placed;
  const follow = followPaths(before, after);
  return placed.flatMap((each) => {
    const path = follow(each.path);
    return path ? [{ ...each, path }] : [];
  });
}

/** The order of the list says nothing, except among the lines at one place. */
export function sameComments(one: Comment[], other: Comment[]): boolean {
  const inOrder = (comments: Comment[]): string =>
    JSON.stringify(
      comments
        .map(({ path, position, text }) => [JSON.stringify([path, position]), text])
        .sort(([first = ''], [second = '']) => Number(first > second) - Number(first < second)),
    );
  return one === other || (one.length === other.length && inOrder(one) === inOrder(other));
}
