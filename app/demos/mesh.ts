export { triangle as meshDemo } from './triangle.ts';
