import type { TreeNode } from '../../ui/widgets.ts';

const PROGRAM = 'this program';

/** Every other Vulkan object is the device's. */
const OWNERS: Partial<Record<string, string>> = {
  GLFWwindow: PROGRAM,
  VkInstance: PROGRAM,
  VkDebugUtilsMessengerEXT: 'VkInstance',
  VkSurfaceKHR: 'VkInstance',
  VkDevice: 'VkInstance',
  VkCommandBuffer: 'VkCommandPool',
  VkDescriptorSet: 'VkDescriptorPool',
};

const ownerOf = (kind: string): string | false =>
  OWNERS[kind] ?? (kind.startsWith('Vk') && 'VkDevice');

/**
 * Who owns whom, from the labels that each stage's scope holds, which start with the object's
 * type. Objects of one type share a node. Those that the stage `current` made are marked, and
 * come first among the device's, whose list is longer than a window.
 */
export function objectTree(byStage: readonly (readonly string[])[], current: number): TreeNode {
  const kinds = new Map<string, { names: string[]; isNew: boolean }>();
  byStage.forEach((labels, stage) => {
    for (const [kind, ...name] of labels.map((label) => label.split(' '))) {
      const { names, isNew } = kinds.get(kind) ?? { names: [], isNew: false };
      kinds.set(kind, { names: [name.join(' '), ...names], isNew: isNew || stage === current });
    }
  });
  const childrenOf = (owner: string): TreeNode[] =>
    [...kinds]
      .filter(([kind]) => ownerOf(kind) === owner)
      .sort(([, a], [, b]) => (owner === 'VkDevice' ? Number(b.isNew) - Number(a.isNew) : 0))
      .map(([kind, { names, isNew }]) => ({
        label: names.length > 1 ? `${kind} ×${names.length}` : kind,
        detail: [...new Set(names)].join(', '),
        isNew,
        children: childrenOf(kind),
      }));
  return { label: PROGRAM, children: childrenOf(PROGRAM).reverse() };
}
