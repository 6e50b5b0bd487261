// Runs policy0.mjs, policy1.mjs... in p-retry on a fake clock, and prints the runs as JSON.
import {createHash} from 'node:crypto';
import pRetry from 'p-retry';

/** @type {{attemptTimes: number[], runs: number, mostCalls: number}} */
const {attemptTimes, runs, mostCalls} = JSON.parse(process.argv[2]);

let nowMs = 0;
performance.now = () => nowMs;
Date.now = () => Math.floor(nowMs);
globalThis.setTimeout = (wake, ms) => {
  nowMs += ms >= 1 && ms < 2 ** 31 ? ms : 1; // as Node's own does
  queueMicrotask(wake);
};
let draws = 0;
Math.random = () => createHash('sha256').update(`${draws++}`).digest().readUInt32BE() / 2 ** 32;

const outage = Object.assign(new Error('unavailable'), {code: 'ECONNREFUSED'});

/** @param {import('p-retry').Options} options @param {number} attemptTime in seconds */
async function call(options, attemptTime) {
  const attempts = [];
  const attempt = () => {
    const start = nowMs;
    nowMs += attemptTime * 1000;
    if (attempts.push([start / 1000, nowMs / 1000]) < mostCalls) throw outage;
  };
  nowMs = 1024000;
  await pRetry(attempt, options).catch(error => {
    if (error !== outage) throw error;
  });
  return {attempts, end: nowMs / 1000};
}

const results = [];
for (const [index, attemptTime] of attemptTimes.entries()) {
  const {retryOptions} = await import(`./policy${index}.mjs`);
  if (!retryOptions) throw new Error(`policy${index}.mjs does not export retryOptions`);
  results.push([]);
  for (let run = 0; run < runs; run++) results[index].push(await call(retryOptions, attemptTime));
}
console.log(JSON.stringify(results));
