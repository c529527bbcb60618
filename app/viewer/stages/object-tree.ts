import type { TreeNode } from '../../ui/widgets.ts';

/** These are made from the instance. Every other Vulkan object is the device's. */
const OF_INSTANCE = ['VkDebugUtilsMessengerEXT', 'VkSurfaceKHR', 'VkDevice'];

/**
 * Who owns whom, from the labels that each stage's scope holds, which start with the object's
 * type. Objects of one type share a node. Those that the stage `current` made are marked.
 */
export function objectTree(byStage: readonly (readonly string[])[], current: number): TreeNode {
  const kinds = new Map<string, { names: string[]; isNew: boolean }>();
  byStage.forEach((labels, stage) => {
    for (const [kind, ...name] of labels.map((label) => label.split(' '))) {
      const { names, isNew } = kinds.get(kind) ?? { names: [], isNew: false };
      kinds.set(kind, { names: [name.join(' '), ...names], isNew: isNew || stage === current });
    }
  });
  const nodes = (isChild: (kind: string) => boolean): TreeNode[] =>
    [...kinds]
      .filter(([kind]) => isChild(kind))
      .map(([kind, { names, isNew }]) => ({
        label: names.length > 1 ? `${kind} ×${names.length}` : kind,
        detail: [...new Set(names)].join(', '),
        isNew,
        children: childrenOf(kind),
      }));
  const childrenOf = (owner: string): TreeNode[] => {
    if (owner === 'VkInstance') return nodes((kind) => OF_INSTANCE.includes(kind));
    return owner === 'VkDevice'
      ? nodes(
          (kind) => kind.startsWith('Vk') && kind !== 'VkInstance' && !OF_INSTANCE.includes(kind),
        )
      : [];
  };
  return {
    label: 'this program',
    children: [
      ...nodes((kind) => kind === 'GLFWwindow'),
      ...nodes((kind) => kind === 'VkInstance'),
    ],
  };
}
