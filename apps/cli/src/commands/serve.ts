import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from '../command.ts';
import { codeOf, InputError, reasonOf, SystemFailure } from '../errors.ts';
import { print } from '../output.ts';
import { PAGE } from '../places.ts';

const USUAL_PORT = 4173;
const LOOPBACK = '127.0.0.1';

const MEDIA_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
  '.woff2': 'font/woff2',
};

interface File {
  plain: Buffer;
  gzipped(): Buffer;
}

export const serve: Command = {
  name: 'serve',
  operands: '',
  help: 'serves the web app to this machine alone',
  options: { port: { value: 'N', help: `by default ${USUAL_PORT}, or a free one if that is taken` } },
  async run(given) {
    const port = given.integer('port', 0, 65_535);
    const folder = fileURLToPath(PAGE);
    if (!existsSync(join(folder, 'index.html')))
      throw new SystemFailure('The web app is not built. Run "npm run setup".');
    // The other commands start faster without these.
    const [{ createServer }, { gzipSync }] = await Promise.all([import('node:http'), import('node:zlib')]);
    const files = new Map<string, File>();
    for (const [path, plain] of readFolder(folder, '/')) {
      let gzipped: Buffer | undefined;
      files.set(path, { plain, gzipped: () => (gzipped ??= gzipSync(plain)) });
    }
    const server = createServer((request, response) => respond(files, request, response));
    try {
      await listen(server, port ?? USUAL_PORT);
    } catch (error) {
      if (port === undefined && codeOf(error) === 'EADDRINUSE') await listen(server, 0);
      else
        throw new InputError(
          `Cannot listen on port ${port ?? USUAL_PORT}: ${reasonOf(error)}. Choose another with --port.`,
        );
    }
    await print(`Handshake Lab is at http://localhost:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)\n`);
  },
};

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, LOOPBACK), 'listening');
}

/** All files are read at the start, so a request never reaches the file system. */
function* readFolder(folder: string, path: string): Generator<[string, Buffer]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) yield* readFolder(join(folder, entry.name), `${path}${entry.name}/`);
    else if (entry.isFile()) yield [encodeURI(path + entry.name), readFileSync(join(folder, entry.name))];
  }
}

function respond(
  files: Map<string, File>,
  { method, url = '/', headers }: IncomingMessage,
  response: ServerResponse,
): void {
  const send = (status: number, body: Buffer | string, type = 'text/plain; charset=utf-8', more = {}) => {
    const common = { 'Cache-Control': 'no-cache', 'X-Content-Type-Options': 'nosniff', Allow: 'GET, HEAD' };
    response
      .writeHead(status, { ...common, ...more, 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) })
      .end(body);
  };
  const path = url.replace(/\?.*/s, '').replace(/^\/$/, '/index.html');
  const file = files.get(path);
  // Another name means that some site has pointed its own at this machine.
  if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(headers.host ?? '')) send(403, 'Use http://localhost.\n');
  else if (method !== 'GET' && method !== 'HEAD') send(405, 'Method not allowed.\n');
  else if (!file) send(404, 'Not found.\n');
  else {
    const compresses = acceptsGzip(String(headers['accept-encoding']));
    send(200, compresses ? file.gzipped() : file.plain, MEDIA_TYPES[extname(path)] ?? 'application/octet-stream', {
      Vary: 'Accept-Encoding',
      ...(compresses && { 'Content-Encoding': 'gzip' }),
      // These have a hash of their content in their name.
      ...(path.startsWith('/assets/') && { 'Cache-Control': 'max-age=31536000, immutable' }),
    });
  }
}

/** RFC 9110, section 12.5.3: a weight of 0 refuses a coding. */
function acceptsGzip(header: string): boolean {
  return header.split(',').some((coding) => /^\s*gzip\s*(;(?!\s*q=0(\.0*)?\s*$).*)?$/i.test(coding));
}
