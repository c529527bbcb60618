// Shares the room beside the panel between a page, the live objects and the specimen's window.
import type { Rectangle } from '../../core/geometry.ts';
import { SPECIMEN } from '../../stepper/stepper.ts';

const [MARGIN, TITLE_BAR] = [15, 32];
/** Any narrower, and prose is a few words a line. */
export const NARROWEST_PAGE = 300;
const NARROWEST_BESIDE = 400;

export interface SetUpLayout {
  /** Left out when there is no room for it, and it goes in the panel. */
  readonly page?: Rectangle;
  /** Left out when they follow the page. */
  readonly objects?: Rectangle;
  readonly specimen: Rectangle;
}

/** All in points. Nothing lies under the specimen, if it `isOpen`. */
export function layOutSetUp(room: Rectangle, isOpen: boolean): SetUpLayout {
  const side = SPECIMEN.size.width + 2 * MARGIN;
  const hasColumns = room.width >= side + NARROWEST_BESIDE;
  const scale = Math.min(
    1,
    Math.max(room.width - 2 * MARGIN, 40) / SPECIMEN.size.width,
    (room.height * (hasColumns ? 0.5 : 0.22)) / SPECIMEN.size.height,
  );
  const [width, height] = [SPECIMEN.size.width * scale, SPECIMEN.size.height * scale];
  const specimen = {
    x: room.x + room.width - width - MARGIN,
    y: room.y + room.height - height - MARGIN,
    width,
    height,
  };
  const above = {
    ...room,
    height: isOpen ? Math.max(0, specimen.y - TITLE_BAR - room.y) : room.height,
  };
  if (hasColumns) {
    const page = { ...room, width: room.width - side };
    return { page, objects: { ...above, x: page.x + page.width, width: side }, specimen };
  }
  // With no panel beside it, the room is all that there is.
  return room.width >= NARROWEST_PAGE || room.x === 0
    ? { page: above, specimen }
    : { objects: above, specimen };
}
