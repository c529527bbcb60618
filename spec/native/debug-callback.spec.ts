import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith } from '../support/files.ts';

/** As the layer does when its queue's thread finds a fault, and the caller is waiting for that. */
const SPEAKER = `
  #include <pthread.h>
  #include <vulkan/vulkan_core.h>
  static PFN_vkDebugUtilsMessengerCallbackEXT callback;
  static void *say(void *user) {
    VkDebugUtilsMessengerCallbackDataEXT data = { .pMessageIdName = "id", .pMessage = "from afar" };
    callback(0, 0, &data, user);
    return 0;
  }
  void speak(PFN_vkDebugUtilsMessengerCallbackEXT given, void *user) {
    pthread_t thread;
    callback = given;
    pthread_create(&thread, 0, say, user);
    pthread_join(thread, 0);
  }`;

const built = (path) => JSON.stringify(new URL(`../../dist/${path}.js`, import.meta.url));

test('a message from a thread that this one is waiting for is heard [needs Linux]', () => {
  const cwd = folderWith({
    'speak.c': SPEAKER,
    'listen.mjs': `
      import { withScope } from ${built('core/scope')};
      import { debugCallback } from ${built('native/debug-callback')};
      import { openLibrary } from ${built('native/ffi')};
      await withScope('test', (scope) => {
        const { pfnUserCallback, pUserData } = debugCallback(scope, (each) => console.log(each));
        const library = openLibrary('speaker', ['./speak.so']);
        library({ name: 'speak', returns: 'void', parameters: ['void *', 'void *'] })(pfnUserCallback, pUserData);
      });`,
  });
  execFileSync('gcc', ['-shared', '-fPIC', '-pthread', '-o', 'speak.so', 'speak.c'], { cwd });
  const run = spawnSync(process.execPath, [join(cwd, 'listen.mjs')], { cwd, timeout: 20_000 });
  expect([run.status, `${run.stdout}`]).toEqual([0, "{ id: 'id', text: 'from afar' }\n"]);
});
