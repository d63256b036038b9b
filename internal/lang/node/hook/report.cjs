// Reports what a Node process requires, starts and dies of, as the lines that lang/hook.go describes.
//
// The script must not notice. So this wraps only functions that are on no stack when an error is made,
// holds no file open, and keeps its own errors to itself.
'use strict';

const { closeSync, constants, existsSync, fstatSync, openSync, readFileSync, writeSync } = require('fs');
const Module = require('module');
const path = require('path');

const MAX_FILE = 8 << 20;
const MAX_ITEMS = 200;
const MAX_TEXT = 2000;
const MAX_CODE = 16000;

// Bun and Deno load this file too, and Deno ends a script that reads a variable without leave.
const variables = process.versions.bun || process.versions.deno ? {} : process.env;

const REPORT = variables.SKILL_VERIFY_REPORT;
const SECRETS = (variables.SKILL_VERIFY_SECRETS || '').split(' ')
  .map((name) => ({ name, value: variables[name] }))
  .filter((secret) => secret.value)
  .sort((a, b) => b.value.length - a.value.length);

const seen = { loads: new Set(), missing: new Map(), spawns: new Map(), unstarted: null, end: {} };

function quietly(action, ...args) {
  try {
    action(...args);
  } catch {
    // A report is lost, and the script goes on.
  }
}

// Writing

function redact(key, value) {
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS);
  if (typeof value !== 'string' || key === 'language' || key === 'reason') return value;
  const clean = SECRETS.reduce((text, secret) => text.split(secret.value).join(`[redacted:${secret.name}]`), value);
  return clean.slice(0, key === 'code' ? MAX_CODE : MAX_TEXT);
}

function send(event) {
  const fd = openSync(REPORT, constants.O_WRONLY | constants.O_APPEND);
  try {
    if (fstatSync(fd).size < (event.end ? MAX_FILE : MAX_FILE / 2)) {
      writeSync(fd, JSON.stringify({ pid: process.pid, ...event }, redact) + '\n');
    }
  } finally {
    closeSync(fd);
  }
}

// Frames

function place(name, line) {
  const file = name.startsWith('file://') ? decodeURIComponent(new URL(name).pathname) : name;
  const hasFile = path.isAbsolute(file) && !/\/\[(eval\d*|stdin)\]/.test(file);
  const library = file.startsWith('node:') || file.includes('/node_modules/') || file === __filename;
  return { file: hasFile ? file : '', line: Number(line), library };
}

// framesIn returns the frames of a stack, the innermost first.
function framesIn(stack) {
  const frame = /^ +at (?:async )?(?:[^(\n]*\()?((?:\/|file:|node:|\[).*?):(\d+):\d+\)?$/gm;
  const matches = [...String(stack).matchAll(frame)];
  return matches.map((match, i) => {
    const topLevel = /(Module\._compile|ModuleJob(Sync)?\.run(Sync)?) \(node:/.test(matches[i + 1]?.[0]);
    return { ...place(match[1], match[2]), top_level: topLevel };
  });
}

function currentStack() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return String(stack);
}

// Imports

function watchRequires() {
  const findPath = Module._findPath;
  Module._findPath = function (request, paths, isMain) {
    const file = findPath.apply(this, arguments);
    if (isMain) {
      if (file) quietly(send, { script: file });
    } else {
      quietly(noteRequire, request, paths, file, findPath);
    }
    return file;
  };
}

function noteRequire(request, paths, file, findPath) {
  const byLibrary = paths[0].includes('/node_modules/');
  if (file && (byLibrary || seen.loads.size >= MAX_ITEMS) || !file && seen.missing.size >= MAX_ITEMS) return;
  const stack = currentStack();
  const frames = framesIn(stack);
  const by = frames.find((frame) => byLibrary ? frame.file && frame.file !== __filename : !frame.library);
  if (!by) return;
  const key = `${by.file}:${by.line}`;
  if (!file) {
    // A loader of TypeScript tries several names for one import. The first is the one that was written.
    if (!seen.missing.has(key)) seen.missing.set(key, { by, module: request });
    return;
  }
  const asked = seen.missing.get(key)?.module;
  const isRetry = asked !== undefined && request.startsWith(asked.replace(/\.[cm]?js$/, ''));
  if (isRetry) seen.missing.delete(key);
  if (/resolve \(node:internal\/modules\/(cjs\/)?helpers/.test(stack)) return; // require.resolve only looks
  const extra = (process.env.NODE_PATH || '').split(path.delimiter);
  const usual = paths.filter((dir, i) => !extra.includes(dir) || paths.lastIndexOf(dir) !== i);
  const through = usual.length < paths.length && !findPath.call(Module, request, usual) ? 'NODE_PATH' : '';
  seen.loads.add(`${key} ${file}`);
  send({ load: { by, module: isRetry ? asked : request, file, through } });
}

// Programs

// watchPrograms goes below child_process, whose functions would show in the stack of each error that they throw.
function watchPrograms() {
  if (/--pending-deprecation/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`)) return;
  if (process.env.NODE_PENDING_DEPRECATION) return; // process.binding would print a warning
  for (const owner of [process.binding('spawn_sync'), process.binding('process_wrap').Process.prototype]) {
    const spawn = owner.spawn;
    owner.spawn = function (first, args, cwd) {
      const result = spawn.apply(this, arguments);
      const options = typeof first === 'string' ? { file: first, args, cwd } : first; // by Node's version
      quietly(noteSpawn, options, typeof result === 'number' ? result : result.error);
      return result;
    };
  }
}

function noteSpawn(options, errno) {
  const by = framesIn(currentStack()).find((frame) => frame.file !== __filename && (frame.file || !frame.library));
  if (by.library || seen.spawns.size >= MAX_ITEMS) return;
  // A loop over one program must not use up the room for others.
  const key = `${by.file}:${by.line}`;
  seen.spawns.set(key, (seen.spawns.get(key) || 0) + 1);
  if (seen.spawns.get(key) > 20) return;
  const argv = [options.file === '/bin/sh' ? 'sh' : options.file, ...options.args.slice(1)];
  const ENOENT = -2;
  if (errno) seen.unstarted = by;
  send({ spawn: { by, argv, not_found: errno === ENOENT && existsSync(options.cwd || '.') } });
}

// Crashes

const NO_NETWORK =
  /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|E(NET|HOST)UNREACH|EADDRINUSE|UND_ERR_CONNECT_TIMEOUT)$/;

function noteUncaught(error) {
  if (process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback()) return;
  const code = String(error?.code);
  if (code.startsWith('ERR_PARSE_ARGS_')) {
    seen.end = { refusal: error.message };
  } else if (code !== 'MODULE_NOT_FOUND' || error.requireStack?.length !== 0) { // or else the script itself is absent
    seen.end = { crash: { message: 'an uncaught exception' } };
    seen.end = { crash: describe(error) };
  }
}

function describe(error) {
  const crash = { message: String(error).split('\nRequire stack:')[0], frames: framesIn(error?.stack).reverse() };
  for (let cause = error, depth = 0; cause && depth < 20 && !crash.reason; depth++) {
    [crash.reason, crash.subject] = classify(cause);
    cause = cause.cause || cause.errors?.[0];
  }
  // Errors of syntax, of imports and of spawn come from no frame of the file that has them.
  const heading = /^((?:\/|file:).*):(\d+)\n/.exec(error?.stack);
  const importer = /imported from (.+)$/m.exec(crash.message);
  const transformed = /^(\/.*):(\d+):\d+: ERROR: /m.exec(crash.message); // by tsx
  if (heading && error instanceof SyntaxError) {
    crash.frames.push(place(heading[1], heading[2]));
    if (crash.reason === 'bad_syntax') crash.subject = crash.frames.at(-1).file;
  } else if (importer && crash.reason === 'no_module' && existsSync(importer[1])) {
    const by = place(importer[1], lineOfImport(importer[1], crash.subject));
    crash.frames.push(by);
    seen.missing.set('the crash', { by, module: crash.subject });
  } else if (crash.reason === 'no_module' && crash.frames.every((frame) => frame.library)) {
    // A loader's own frames can fill the stack.
    const load = [...seen.missing.values()].findLast((missing) => missing.module === crash.subject);
    if (load) crash.frames.unshift(load.by);
  } else if (transformed) {
    crash.frames.push(place(transformed[1], transformed[2]));
    crash.reason = 'bad_syntax';
    crash.subject = transformed[1];
  } else if (String(error?.syscall).startsWith('spawn ') && seen.unstarted) {
    crash.frames.unshift(seen.unstarted);
  }
  return crash;
}

function lineOfImport(file, name) {
  const written = path.isAbsolute(name) ? `/${path.basename(name)}` : name;
  const isImport = (line) => line.includes(written) && /\b(import|from)\b/.test(line) && !/^\s*(\/\/|\*)/.test(line);
  return readFileSync(file, 'utf8').split('\n').findIndex(isImport) + 1;
}

function classify(error) {
  const code = String(error.code);
  const message = String(error.message);
  const isSpawn = String(error.syscall).startsWith('spawn');
  const absent = /^Cannot find (?:module|package) '([^']+)'/.exec(message);
  const undefinedName = /^(\S+) is not defined/.exec(message);
  const unexported = /(?:does not provide an export named|^Named export) '([^']+)'/.exec(message);
  const command = /^Command failed: (\S+)/.exec(message);
  const file = String(error.path ?? '');
  if (code.endsWith('MODULE_NOT_FOUND') && absent) return ['no_module', absent[1]];
  if (error instanceof ReferenceError && undefinedName) return ['no_name', undefinedName[1]];
  if (error instanceof SyntaxError && unexported) return ['no_name', unexported[1]];
  if (error instanceof SyntaxError && isInSource(error)) return ['bad_syntax', ''];
  if (command) return ['child_failed', command[1]];
  if (code === 'EPIPE') return ['interrupted', ''];
  if (code === 'ENOENT') return [isSpawn ? 'no_program' : 'no_file', file];
  if (code === 'EISDIR' || code === 'ENOTDIR') return ['no_file', file];
  if (code === 'EEXIST') return ['exists', String(error.dest ?? file)];
  if (code === 'EACCES' && isSpawn) return ['not_runnable', file];
  if (code === 'EROFS' || code === 'EACCES' && file) return ['write_refused', String(error.dest ?? file)];
  if (code === 'ENOSPC' || code === 'EDQUOT') return ['no_space', ''];
  if (code === 'ENXIO' && file === '/dev/tty') return ['no_input', ''];
  if (NO_NETWORK.test(code) || code === 'ETIMEDOUT' && !isSpawn) return ['no_network', ''];
  return ['', ''];
}

// isInSource tells a fault in the code from one in data that the code parsed.
function isInSource(error) {
  return /^ +at .*node:(internal\/(modules|vm)|vm)/.test(/^ +at .*/m.exec(error.stack)?.[0]);
}

// The end

// COMMANDER has the words for each method in which that parser refuses arguments and exits.
const COMMANDER = {
  unknownOption: 'unknown option',
  unknownCommand: 'unknown command',
  missingArgument: 'missing required argument',
  optionMissingArgument: 'argument missing',
  missingMandatoryOptionValue: 'required option',
  _excessArguments: 'too many arguments',
  _callParseArg: 'is invalid',
};

function refusal() {
  const calls = [...currentStack().matchAll(/\.(\w+) \(.*\/node_modules\/commander\//g)];
  return calls.map((call) => COMMANDER[call[1]]).find((words) => typeof words === 'string');
}

function finish(status) {
  const failed = Number(status) !== 0;
  if (failed) seen.end.refusal ||= refusal();
  for (const load of seen.missing.values()) {
    if (failed || !load.by.library) send({ load });
  }
  seen.missing.clear();
  send({ end: { ...seen.end, exit_code: Number(status) & 0xff } });
}

function watchExit() {
  const onExit = (status) => quietly(finish, process.exitCode ?? status);
  process.on('uncaughtExceptionMonitor', (error) => quietly(noteUncaught, error));
  process.on('exit', onExit);
  // Later listeners may change the status. When the script runs to its end, this one goes after them.
  process.once('beforeExit', () => process.off('exit', onExit).on('exit', onExit));
  const reallyExit = process.reallyExit;
  process.reallyExit = function (status) {
    quietly(finish, status);
    return reallyExit.apply(this, arguments);
  };
}

// The start

function begin() {
  const codeAt = process.execArgv.findIndex((option) => /^(-e|-p|-pe|--eval|--print)$/.test(option));
  const hasScript = codeAt < 0 && path.isAbsolute(process.argv[1] || '');
  send({
    start: {
      language: 'Node',
      parent: process.ppid,
      program: process.execPath,
      args: [...process.execArgv, ...process.argv.slice(1)],
      dir: process.cwd(),
      script: hasScript ? process.argv[1] : '',
      script_args: process.argv.slice(hasScript ? 2 : 1),
      code: codeAt < 0 ? '' : process.execArgv[codeAt + 1],
    },
  });
  watchExit();
  watchRequires();
  watchPrograms();
}

// Sets this process's clock back to when a run was recorded, so that what depends on the date can be seen to.
function setClock(seconds) {
  const realNow = Date.now;
  const offset = seconds * 1000 - realNow();
  Date.now = () => realNow() + offset;
  globalThis.Date = new Proxy(Date, {
    construct: (real, args, target) => Reflect.construct(real, args.length ? args : [Date.now()], target),
  });
}

if (variables.SKILL_VERIFY_CLOCK) quietly(setClock, Number(variables.SKILL_VERIFY_CLOCK));
delete require.cache[__filename];
// Each worker thread loads this file too, and cannot change the directory.
if (REPORT && !process.chdir.disabled) quietly(begin);
