// Sends scripted requests through cockatiel's breaker, one a second on a fake clock, and prints how
// many calls each made. The job comes as JSON on stdin; `true` in a script is a failure.
import {readFileSync} from 'node:fs';
import {BrokenCircuitError, circuitBreaker, CountBreaker, handleAll} from 'cockatiel';

/** @type {{threshold: number, size: number, openMs: number, retries: number, scripts: boolean[][]}} */
const {threshold, size, openMs, retries, scripts} = JSON.parse(readFileSync(0, 'utf8'));

let nowMs = 0;
Date.now = () => nowMs;
const breaker = new CountBreaker({threshold, size});
const policy = circuitBreaker(handleAll, {halfOpenAfter: openMs, breaker});
// The one known difference: cockatiel keeps a successful trial in its window, and ours starts empty.
policy.onReset(() => breaker.reset());

const outage = new Error('unavailable');

/** @param {boolean[]} script */
async function countCalls(script) {
  let calls = 0;
  while (calls <= retries) {
    try {
      await policy.execute(() => {
        if (script[calls++]) throw outage;
      });
      break;
    } catch (error) {
      if (error instanceof BrokenCircuitError) break;
      if (error !== outage) throw error;
    }
  }
  return calls;
}

const counts = [];
for (const script of scripts) {
  counts.push(await countCalls(script));
  nowMs += 1000;
}
console.log(JSON.stringify(counts));
