import './install.js';
import { buildWeb } from './build-web.js';

// Imported late, since it needs a dependency that may only just have been installed.
const { bundleCommand } = await import('./bundle-command.js');

await bundleCommand({ prune: true });
buildWeb();
