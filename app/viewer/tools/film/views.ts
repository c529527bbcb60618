// Saved views.
import type { SavedView } from '../../../project/project.ts';
import { unusedName } from '../../../scene/group.ts';
import { buttons, field, gap, strip, type Widgets } from '../../../ui/widgets.ts';
import type { Document } from '../../document.ts';

export class Views {
  private name = '';

  constructor(private readonly document: Document) {}

  widgets(): Widgets {
    const { document } = this;
    const { views } = document.project;
    const change = (to: readonly SavedView[]): void => document.run({ type: 'views', views: to });
    const add = (): void => {
      const name = unusedName(this.name.trim() || `View ${views.length + 1}`, views);
      this.name = '';
      change([...views, { name, pose: document.pose }]);
    };
    return [
      field({
        label: 'A name for this view',
        value: this.name,
        onChange: (to) => (this.name = to),
        onEnter: add,
      }),
      buttons({ label: 'Save this view', isPrimary: true, onPress: add }),
      gap(2),
      views.map(({ name, pose }, index) =>
        strip({
          label: name,
          id: `view ${index}`,
          onPress: () => document.orbit?.goTo(structuredClone(pose), 'travel'),
          buttons: [
            {
              icon: 'replace',
              id: `replace view ${index}`,
              label: 'Replace with this view',
              onPress: () => change(views.with(index, { name, pose: document.pose })),
            },
            {
              icon: 'remove',
              id: `remove view ${index}`,
              label: 'Remove',
              onPress: () => change(views.toSpliced(index, 1)),
            },
          ],
        }),
      ),
    ];
  }
}
