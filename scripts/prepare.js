// npm runs this before it packs the checkout or installs it from a git URL, both of which need a build. It also
// runs it after a plain `npm install` in the checkout, which does not.
import { ROOT } from './fingerprint.js';

const installsHere =
  ['install', 'ci'].includes(process.env.npm_command ?? '') && process.env.npm_config_local_prefix === ROOT;
if (!installsHere) await import('./build.js');
