import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { blame, Exit, Failure, LibraryError, messageOf } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { commandIn, COMMANDS } from './commands.ts';
import { examples, tell } from './output.ts';

async function createProgram(args: readonly string[]): Promise<Command> {
  const { version, description } = createRequire(import.meta.url)('../../package.json') as {
    version: string;
    description: string;
  };
  const program = new Command('vitrail')
    .description(`${description}.`)
    .version(version)
    .option('--validate', 'run under the Khronos validation layer, and exit 4 on any message')
    .option('--device <name|index>', 'the Vulkan device to use; "vitrail doctor" lists them')
    .addHelpText(
      'after',
      examples('vitrail scan.ply', 'vitrail render scan.ply -o scan.png', 'vitrail render --help'),
    )
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (text) =>
        tell(
          text
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' '),
        ),
    })
    .exitOverride();

  const wantsList = args.some((each) => ['help', '--help', '-h'].includes(each));
  const named = commandIn(args) ?? (wantsList ? undefined : 'view');
  for (const [name, load] of COMMANDS) {
    if (named && name !== named) continue;
    const { command } = await load();
    program.addCommand(command.copyInheritedSettings(program), { isDefault: name === 'view' });
  }
  return program;
}

/** Only a window needs GLFW, and asks for it before any other work, so the command can run again. */
async function run(args: readonly string[]): Promise<void> {
  const program = await createProgram(args);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof LibraryError && error.library === 'GLFW')) throw error;
    await (await import('./install.ts')).offerGlfw(error);
    await program.parseAsync(args, { from: 'user' });
  }
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.done : Exit.usage;
  tell(messageOf(error));
  if (process.env.VITRAIL_DEBUG)
    console.error(inspect(error).split('\n').map(printable).join('\n'));
  return error instanceof Failure ? error.exitStatus : Exit.badFile;
}

// A reader that has seen enough, such as `head`, is no fault of ours. A full disk is a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit(Exit.done);
  blame('standard output', () => Promise.reject(error)).catch((failure) =>
    process.exit(exitStatusOf(failure)),
  );
});
// There is nowhere left to say that a message was lost, and the work may still be wanted.
process.stderr.on('error', () => {});

try {
  await run(process.argv.slice(2));
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
