// The objects of a project, at the foot of the panel.
import { counted } from '../../core/text.ts';
import { duplicating, removing } from '../../project/commands.ts';
import { kindOf } from '../../project/kinds/kinds.ts';
import { tallyOf } from '../../project/selection.ts';
import { partsOf } from '../../scene/group.ts';
import { strip } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { browse } from '../files/files.ts';
import type { Footer } from '../tab.ts';
import type { Workspace } from '../workspace.ts';

export function duplicateChosen(workspace: Workspace, document: Document): void {
  workspace.edit('Duplicating', document, () => {
    document.run(duplicating(document.project, document.chosen));
    document.chosen++;
    workspace.say('The copy lies on the original, until you move it.');
  });
}

/** `onAdded` is called as a new object is asked for. */
export function objectList(workspace: Workspace, document: Document, onAdded: () => void): Footer {
  const { project, opened, chosen } = document;
  const remove = (): void => document.run(removing(document.project, document.chosen));
  const head = [
    strip({
      label: 'Objects',
      font: 'strong',
      buttons: [
        {
          icon: 'add',
          label: 'Add a file…',
          onPress: () =>
            browse(workspace, {
              title: 'Add a file',
              takesFolder: 'Add this folder',
              onChoose: (path) => {
                workspace.opener.add(path);
                onAdded();
              },
            }),
        },
        {
          icon: 'duplicate',
          label: 'Duplicate',
          tip: 'Duplicate (Ctrl-D)',
          onPress: () => {
            duplicateChosen(workspace, document);
            onAdded();
          },
        },
        {
          icon: 'remove',
          label: 'Remove the object',
          isDisabled: project.objects.length === 1,
          onPress: () => workspace.edit('Removing', document, remove),
        },
      ],
    }),
  ];
  const widgets = project.objects.map((each, object) => {
    const { name, file, part, isHidden } = each;
    const asset = partsOf(opened.files.get(file)!.scene)[part];
    const kind = kindOf(asset);
    const left = kind.count(asset) - tallyOf(each).deleted;
    return strip({
      label: name,
      id: `name of object ${object}`,
      detail: counted(left, kind.unit),
      isDim: isHidden,
      isChosen: object === chosen && project.objects.length > 1,
      onPress: () => (document.chosen = object),
      buttons: [
        {
          icon: isHidden ? 'shutEye' : 'eye',
          id: `object ${object}`,
          label: isHidden ? 'Show' : 'Hide',
          onPress: () => document.run({ type: 'hide', object, isHidden: !isHidden }),
        },
      ],
    });
  });
  return { head, widgets, reveals: `object ${chosen}` };
}
