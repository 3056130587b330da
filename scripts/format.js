// Rewrites every source file as the formatters want it.
import { clangTool, ruff, sources } from './checks/lint.js';
import { installPackages, run } from './commands.js';

installPackages();
run('node_modules/.bin/prettier', ['--write', '--log-level=warn', '.']);
run(clangTool('clang-format'), ['-i', ...sources('*.c', '*.h')]);
run(ruff(), ['format', ...sources('*.py')]);
