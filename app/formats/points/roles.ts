// Tells what a column holds by the names that scanners, editors and map makers give it.

/** Which columns hold what. */
export interface Roles {
  readonly position: readonly number[];
  readonly colour?: readonly number[];
  readonly normal?: readonly number[];
  readonly intensity?: number;
}

/** Such as the "(m)" of "X (m)". */
export const BRACKETED = /[([][^()[\]]{0,40}[)\]]/g;

const MOST_NAME_LENGTH = 80;

/** "POINT_X (m)" becomes "pointx". Where surveyors call the northing X, they may add "(North)". */
function keyOf(name: string): string {
  const plain = name.slice(0, MOST_NAME_LENGTH).toLowerCase().normalize('NFKD');
  const direction = /^\W*[xy]\W*(north|east)/.exec(plain)?.[1];
  return direction ?? plain.replace(BRACKETED, '').replace(/[^a-z\d]/g, '');
}

const OF_POINT =
  '(points?|pos|position|coords?|coordinates?|cartesian|loc|location|vertex|world|global|utm|gps)';
const UNIT = '(m|mm|cm|km|ft|feet|usft|met(er|re)s?|deg|degrees|dd|wgs84|utm)?';

const whole = (pattern: string): RegExp => new RegExp(`^(${pattern})$`);
const measure = (pattern: string): RegExp => whole(`${OF_POINT}?(${pattern})${UNIT}`);
const axis = (letter: string, index: number): RegExp[] => [
  whole(letter),
  measure(`${letter}(${OF_POINT}|value)?`),
  whole(`${OF_POINT}${index}`),
];

// The surest name comes first. Those of x and y go in pairs.
const LONGITUDE = measure('lon|long|lng|longitude');
const X_NAMES = [...axis('x', 0), measure('east(ing)?|(rechts|ost)(wert)?|este?'), measure('e')];
const Y_NAMES = [...axis('y', 1), measure('north(ing)?|(hoch|nord)(wert)?|norte'), measure('n')];
const PAIRS = [
  ...X_NAMES.map((x, rank) => [x, Y_NAMES[rank]]),
  [whole('x|east(ing)?'), whole('y|north(ing)?')],
  [LONGITUDE, measure('lat|latitude')],
];
const Z_NAMES = [
  ...axis('z', 2),
  measure('ele?v?|elevation'),
  measure('alt(itude)?'),
  measure('(ortho(metric)?|ellipsoid(al)?)?height|ho?e?he|cota|level|rl'),
  measure('h'),
];

const COLOURS = ['red', 'green', 'blue'].map((name, k) =>
  whole(`(diffuse|scalar|colou?r)?(${name}|${name[0]}f?)|(colou?rs?|rgba?)${k}`),
);
const NORMALS = ['x', 'y', 'z'].map((name, k) =>
  whole(`(scalar)?(n|norm|normals?)${name}|normals?${k}`),
);
const INTENSITIES = [whole('(scalar)?intensity'), whole('(scalar)?reflectance'), whole('i')];

const matching = (keys: readonly string[], pattern: RegExp): number[] =>
  keys.flatMap((key, column) => (pattern.test(key) ? column : []));

/** Everything but the position. */
export function looksNamed(names: readonly string[]): Omit<Roles, 'position'> {
  const keys = names.map(keyOf);
  const triple = (patterns: readonly RegExp[]): number[] | undefined => {
    const columns = patterns.flatMap((pattern) => matching(keys, pattern).slice(0, 1));
    return columns.length === 3 ? columns : undefined;
  };
  const intensity = INTENSITIES.flatMap((pattern) => matching(keys, pattern)).at(0);
  return { colour: triple(COLOURS), normal: triple(NORMALS), intensity };
}

/** Undefined unless the names point to just one column for each of x, y and z. */
export function rolesNamed(names: readonly string[]): Roles | undefined {
  const keys = names.map(keyOf);
  const surest = (choices: readonly RegExp[][]): number[] =>
    choices
      .map((patterns) => patterns.map((pattern) => matching(keys, pattern)))
      .find((found) => found.every(({ length }) => length > 0))
      ?.flat() ?? [];
  const [level, height] = [surest(PAIRS), surest(Z_NAMES.map((each) => [each]))];
  if (level.length !== 2 || height.length !== 1) return undefined;
  return { position: [...level, ...height], ...looksNamed(names) };
}

export const namesLongitude = (name: string): boolean => LONGITUDE.test(keyOf(name));

export const namesCoordinate = (name: string): boolean =>
  [...PAIRS.flat(), ...Z_NAMES].some((pattern) => pattern.test(keyOf(name)));

/** The columns that are drawn: the position, then any colour, then any intensity. */
export const drawnColumns = ({ position, colour, intensity }: Roles): number[] =>
  [position, colour ?? [], intensity ?? []].flat();
