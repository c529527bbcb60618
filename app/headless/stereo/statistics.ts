export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

export function quantiles(values: ArrayLike<number>, ...shares: number[]): number[] {
  const sorted = new Float64Array(values).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
}

export const median = (values: ArrayLike<number>): number => quantiles(values, 0.5)[0];

/** The standard deviation of errors, undisturbed by the wild ones. */
export const spreadOf = (errors: readonly number[]): number =>
  1.4826 * median(errors.map(Math.abs));

/** Gauss-Jordan, which needs no pivoting for a positive definite matrix. */
export function inverted(matrix: readonly number[][]): number[][] {
  const rows = matrix.map((row) => [...row]);
  rows.forEach((pivotRow, k) => {
    const pivot = pivotRow[k];
    pivotRow[k] = 1;
    for (let j = 0; j < rows.length; j++) pivotRow[j] /= pivot;
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = row[k];
      row[k] = 0;
      for (let j = 0; j < rows.length; j++) row[j] -= factor * pivotRow[j];
    }
  });
  return rows;
}

/** Weighted least squares, an equation at a time. */
export class LeastSquares {
  private readonly normal: number[][];
  private readonly right: number[];

  /** Each unknown is drawn to 0 by its `stiffness`, which also keeps the problem solvable. */
  constructor(stiffness: readonly number[]) {
    this.normal = stiffness.map((value, i) => stiffness.map((_, j) => (i === j ? value : 0)));
    this.right = stiffness.map(() => 0);
  }

  add(terms: readonly number[], value: number, weight = 1): void {
    const { normal, right } = this;
    for (let i = 0; i < right.length; i++) {
      const weighted = weight * terms[i];
      right[i] += weighted * value;
      for (let j = 0; j < right.length; j++) normal[i][j] += weighted * terms[j];
    }
  }

  covariance(): number[][] {
    return inverted(this.normal);
  }

  solve(): number[] {
    return this.covariance().map((row) => dot(row, this.right));
  }
}

export function dot(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
