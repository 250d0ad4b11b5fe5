import { bundleNode, bundlePage, declareLibrary } from './bundle.js';
import { installDependencies } from './dependencies.js';
import { generate } from './generate.js';
import { provideModule } from './module.js';

/** @param {{ quick?: boolean, fromSource?: boolean, page?: boolean }} options */
export async function setUp({ page = true, ...options } = {}) {
  installDependencies();
  provideModule(options);
  await generate();
  await bundleNode();
  declareLibrary();
  if (page) bundlePage();
}
