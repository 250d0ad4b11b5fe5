import { bundleNode, bundlePage, declareLibrary } from './bundle.js';
import { installDependencies } from './dependencies.js';
import { provideFirmware } from './firmware.js';
import { generate } from './generate.js';
import { provideModule } from './module.js';

/** @param {{ quick?: boolean, fromSource?: boolean, page?: boolean }} options */
export async function setUp({ page = true, ...options } = {}) {
  installDependencies();
  provideModule(options);
  provideFirmware(options);
  await generate();
  await bundleNode();
  declareLibrary();
  if (page) bundlePage();
}
