export const readMap = (..._a: unknown[]): never => { throw 1 }
