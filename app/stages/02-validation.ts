import { messengerInfo, VALIDATION_LAYER } from '../gpu/validation-layer.ts';
import {
  vkCreateDebugUtilsMessengerEXT,
  vkDestroyDebugUtilsMessengerEXT,
} from '../native/vulkan.ts';
import type { HasInstance } from './01-instance.ts';
import type { Stage } from './stage.ts';

export const validationStage: Stage<HasInstance, object> = {
  name: 'validation',
  chapter: 'Validation layers',
  explanation:
    'Drivers check almost nothing: a mistake may crash, draw rubbish, or work on your machine ' +
    'alone. The validation layer sits between the program and the driver and checks each call ' +
    'against the specification. A messenger tells it where to send what it finds.',

  run({ instance, onMessage }, scope) {
    if (!onMessage) return {};
    const messenger = vkCreateDebugUtilsMessengerEXT(instance, messengerInfo(scope, onMessage));
    scope.defer('VkDebugUtilsMessengerEXT messenger', () => {
      vkDestroyDebugUtilsMessengerEXT(instance, messenger);
    });
    return {};
  },

  describe: ({ onMessage }) => ({
    layer: onMessage ? `${VALIDATION_LAYER}, with synchronization validation` : 'off',
  }),
};
