// Measures what an unchanged panel adds to a frame, in a real window.
import { setTimeout } from 'node:timers/promises';
import type { Frame } from '../../app/gpu/frame.ts';
import type { Output } from '../../app/gpu/output.ts';
import { quantile } from '../../app/scene/positions.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import type { Viewer } from '../../app/viewer/viewer.ts';

const FRAMES = 200;

async function measure(viewer: Viewer): Promise<number[]> {
  const { hud, workspace } = viewer;
  const { screen, viewport } = workspace;
  while (!viewer.shown) await setTimeout(50);
  const { shown } = viewer;
  const samples: number[][] = [[], []];
  for (let i = 0; i < 2 * FRAMES; i++) {
    const withPanel = i % 2;
    const draw = (frame: Frame, output: Output): void => {
      output.show(frame, shown, 0, viewport);
      if (withPanel) hud.draw(frame);
    };
    const start = performance.now();
    screen.present({ prepare: (frame) => withPanel && hud.prepare(frame), draw })?.wait();
    samples[withPanel].push(performance.now() - start);
  }
  viewer.quit();
  return samples.map((each) => quantile(each, 0.5));
}

export async function benchPanel(): Promise<string[][]> {
  let measured = Promise.resolve<number[]>([]);
  await openWindow({ files: ['demo:triangle'] }, (viewer) => void (measured = measure(viewer)));
  const [without, withPanel] = await measured;
  return [
    ['Showing a finished picture at 1280x720', 'Without the panel', 'With it', 'It adds'],
    ['ms a frame', ...[without, withPanel, withPanel - without].map((ms) => ms.toFixed(2))],
  ];
}
