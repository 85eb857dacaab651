// The real `tandem serve`, in a scratch folder, over scripted models.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { RULES } from './script.js';

const here = import.meta.dirname;
const bin = join(here, '../../../bin');

/** The first match of a pattern in a child's output. It fails with that output if the child ends first. */
function heard(child, output, pattern) {
  return new Promise((resolve, reject) => {
    const lines = [];
    createInterface(output).on('line', (line) => (pattern.test(line) ? resolve(pattern.exec(line)) : lines.push(line)));
    child.on('error', reject).on('close', () => reject(new Error(`${child.spawnfile} ended:\n${lines.join('\n')}`)));
  });
}

export class Server {
  url = 'http://127.0.0.1:0';
  token = '';

  async open() {
    this.folder = await realpath(await mkdtemp(join(tmpdir(), 'tandem-console-')));
    this.root = join(this.folder, 'papers');
    await mkdir(this.root);
    await mkdir(join(this.folder, 'config'));
    await cp(join(here, 'skills'), join(this.folder, 'config/skills'), { recursive: true });
    this.models = spawn(join(bin, 'models'), { stdio: ['pipe', 'pipe', 'ignore'] });
    this.models.stdin.write(JSON.stringify(RULES));
    const [, desk, laptop] = await heard(this.models, this.models.stdout, /^(\S+) (\S+)$/);
    this.endpoints = { desk, laptop };
    await this.start();
  }

  /** Starts on the same port and data as before. */
  async start({ token = '', data = 'data' } = {}) {
    this.token = token;
    const config = join(this.folder, 'config/tandem.yaml');
    await writeFile(config, JSON.stringify({
      data: join(this.folder, data),
      token: token || undefined,
      skills: ['./skills'],
      roots: [this.root],
      endpoints: Object.entries(this.endpoints).map(([name, url]) => ({ name, url, kind: 'ollama', slots: 2, planner: 'large', worker: 'small' })),
    }));
    this.process = spawn(join(bin, 'tandem'), ['--config', config, 'serve', '--listen', new URL(this.url).host], { stdio: ['ignore', 'ignore', 'pipe'] });
    [, this.url] = await heard(this.process, this.process.stderr, /serving.*?(http:\/\/[\d.:]+)/);
  }

  async kill() {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }

  async close() {
    await this.kill();
    this.models?.stdin.end();
    await rm(this.folder, { recursive: true, force: true });
  }

  async api(path, body) {
    const response = await fetch(`${this.url}/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${this.token}`, Connection: 'close' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  /** Runs a task until it ends or waits for an approval. */
  run(task) {
    return this.api('v1/tasks?wait=30s', task);
  }

  async fault(endpoint, name) {
    await fetch(`${this.endpoints[endpoint]}/fault/${name}`, { method: 'POST' });
  }
}
