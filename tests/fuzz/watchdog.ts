// Ends a run that hangs or swells, which the thread that does so cannot.
const MOST_SECONDS = 60, MOST_BYTES = 2 ** 30;

let current = "", since = Date.now();
self.onmessage = ({ data }) => [current, since] = [data, Date.now()];
setInterval(() => {
  const seconds = (Date.now() - since) / 1000, { rss } = Deno.memoryUsage();
  if (seconds < MOST_SECONDS && rss < MOST_BYTES) return;
  console.error(`${current}: ${seconds} s, ${rss >>> 20} MiB`);
  Deno.kill(Deno.pid, "SIGKILL");
}, 20);
