// What `info` says of a project, besides what it says of any scene.
import { counted, quoted } from '../core/text.ts';
import type { OpenedFiles } from '../formats/open-together.ts';
import { keepsPoint } from '../scene/cut.ts';
import { partsOf } from '../scene/group.ts';
import { cloudsIn } from './edits.ts';
import { kindOf } from './kinds/kinds.ts';

export function projectFacts({ project, scene }: OpenedFiles) {
  const parts = partsOf(scene);
  const counts = parts.map((part) => kindOf(part).count(part));
  for (const { cloud, object } of cloudsIn(scene)) {
    const keeps = keepsPoint(cloud, project.objects[object]);
    for (let index = 0; index < cloud.count; index++) if (!keeps(index)) counts[object]--;
  }
  const objects = project.objects.map(({ name, file, isHidden = false }, index) => ({
    ...{ name, file, isHidden },
    /** Without what is deleted or hidden. */
    count: counts[index],
  }));
  const views = project.views.map(({ name }) => name);
  const path = project.path && { keys: project.path.keys.length, seconds: project.path.seconds };
  const facts: [name: string, value: string][] = objects.map(
    ({ name, file, isHidden, count }, i) => [
      'Object',
      `${quoted(name)}: ${counted(count, kindOf(parts[i]).unit)} of ${file}${isHidden ? ', hidden' : ''}`,
    ],
  );
  if (views.length > 0) facts.push(['Views', views.map(quoted).join(', ')]);
  if (path) facts.push(['Path', `${counted(path.keys, 'key')} in ${path.seconds} s`]);
  return { summary: { objects, views, path }, facts };
}
