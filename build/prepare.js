// npm runs this before it packs the project, and when it installs it from a git URL.
import { installAndBuild } from './setup/project.js';
import { main } from './setup/system.js';

await main(installAndBuild);
