import { defaultView } from '../../app/core/view.ts';
import { IN_PLACE, partViewer } from '../../app/scene/part-view.ts';

test("an exact view keeps nothing of the draft's before it", () => {
  const viewOfPart = partViewer(0);
  const exact = defaultView([]);
  viewOfPart({ ...exact, draftMs: 14, draftScale: 0.5, patienceMs: 58, showsSelection: true });
  expect(viewOfPart(exact)).toEqual({ ...exact, object: IN_PLACE });
});
