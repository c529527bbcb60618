// Node hands each file call to another thread and back, which takes longer than reading a small
// fixture does. The child process of a fuzz run makes the same calls on its own thread.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const promised =
  (call) =>
  (...args) =>
    new Promise((resolve) => resolve(call(...args)));

function openForReading(path) {
  const file = fs.openSync(path, 'r');
  return {
    read: promised((bytes, offset, length, position) => ({
      bytesRead: fs.readSync(file, bytes, offset, length, position),
    })),
    close: promised(() => fs.closeSync(file)),
  };
}

export function useDirectFileCalls() {
  Object.assign(fs.promises, {
    open: promised(openForReading),
    readdir: promised(fs.readdirSync),
    stat: promised(fs.statSync),
  });
  syncBuiltinESMExports();
}
