export const DEMOS = new Map<string, () => Promise<never>>();
