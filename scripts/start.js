// Starts the demo page, installing its packages first. Arguments go to Vite.
import { join } from 'node:path';
import { installPackages, ROOT, run } from './commands.js';

installPackages();
installPackages('demo');
run(process.execPath, ['node_modules/vite/bin/vite.js', ...process.argv.slice(2)], {
  cwd: join(ROOT, 'demo'),
});
