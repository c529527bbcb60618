// Vulkan's blend equation: result = operation(source x factor, destination x factor), with one
// choice of the three for the colour channels and another for alpha. The names are Vulkan's own.
import { TRANSPARENT, type Rgba } from '../core/colour.ts';

const ALPHA = 3;

type Factor = (channel: number, source: Rgba, destination: Rgba, constant: Rgba) => number;

/** All but those for a second colour output, which need an optional feature. */
export const BLEND_FACTORS = {
  ZERO: () => 0,
  ONE: () => 1,
  SRC_COLOR: (channel, source) => source[channel],
  ONE_MINUS_SRC_COLOR: (channel, source) => 1 - source[channel],
  DST_COLOR: (channel, _source, destination) => destination[channel],
  ONE_MINUS_DST_COLOR: (channel, _source, destination) => 1 - destination[channel],
  SRC_ALPHA: (_channel, source) => source[ALPHA],
  ONE_MINUS_SRC_ALPHA: (_channel, source) => 1 - source[ALPHA],
  DST_ALPHA: (_channel, _source, destination) => destination[ALPHA],
  ONE_MINUS_DST_ALPHA: (_channel, _source, destination) => 1 - destination[ALPHA],
  CONSTANT_COLOR: (channel, _source, _destination, constant) => constant[channel],
  ONE_MINUS_CONSTANT_COLOR: (channel, _source, _destination, constant) => 1 - constant[channel],
  CONSTANT_ALPHA: (_channel, _source, _destination, constant) => constant[ALPHA],
  ONE_MINUS_CONSTANT_ALPHA: (_channel, _source, _destination, constant) => 1 - constant[ALPHA],
  SRC_ALPHA_SATURATE: (channel, source, destination) =>
    channel === ALPHA ? 1 : Math.min(source[ALPHA], 1 - destination[ALPHA]),
} satisfies Record<string, Factor>;

type Operation = (source: number, destination: number, sFactor: number, dFactor: number) => number;

/** MIN and MAX ignore the factors. */
export const BLEND_OPERATIONS = {
  ADD: (source, destination, sFactor, dFactor) => source * sFactor + destination * dFactor,
  SUBTRACT: (source, destination, sFactor, dFactor) => source * sFactor - destination * dFactor,
  REVERSE_SUBTRACT: (source, destination, sFactor, dFactor) =>
    destination * dFactor - source * sFactor,
  MIN: (source, destination) => Math.min(source, destination),
  MAX: (source, destination) => Math.max(source, destination),
} satisfies Record<string, Operation>;

export interface Equation {
  readonly source: keyof typeof BLEND_FACTORS;
  readonly destination: keyof typeof BLEND_FACTORS;
  readonly operation: keyof typeof BLEND_OPERATIONS;
}

export interface BlendState {
  readonly colour: Equation;
  readonly alpha: Equation;
  readonly constant?: Rgba;
}

const KEEP_THE_REST: Equation = {
  source: 'ONE',
  destination: 'ONE_MINUS_SRC_ALPHA',
  operation: 'ADD',
};

/** Lays a premultiplied colour over another. */
export const OVER: BlendState = { colour: KEEP_THE_REST, alpha: KEEP_THE_REST };

/** The same for a source with straight alpha: the blender does the multiplying. */
export const STRAIGHT_OVER: BlendState = {
  colour: { ...KEEP_THE_REST, source: 'SRC_ALPHA' },
  alpha: KEEP_THE_REST,
};

/** As on a float attachment. One of bytes also clamps the inputs and the result to 0..1. */
export function blend(state: BlendState, source: Rgba, destination: Rgba): Rgba {
  const { constant = TRANSPARENT } = state;
  const solve = (channel: number, equation: Equation): number => {
    const sFactor: Factor = BLEND_FACTORS[equation.source];
    const dFactor: Factor = BLEND_FACTORS[equation.destination];
    const operation: Operation = BLEND_OPERATIONS[equation.operation];
    return operation(
      source[channel],
      destination[channel],
      sFactor(channel, source, destination, constant),
      dFactor(channel, source, destination, constant),
    );
  };
  const { colour, alpha } = state;
  return [solve(0, colour), solve(1, colour), solve(2, colour), solve(ALPHA, alpha)];
}
