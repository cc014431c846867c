// Keeps the site for use offline. The build puts `site`, its folder and that folder's files, above this line.

const LARGE = ["numpy.zip", "flint.zip", "sympy.zip"];
const scope = self.registration.scope;
const cacheName = `${scope} ${site.folder}`; // one host may have several sites
const address = (file) => `${scope}${site.folder}/${file}`;

async function keep(addresses) {
  const cache = await caches.open(cacheName);
  for (const each of addresses) if (!(await cache.match(each))) await cache.add(each);
}

self.addEventListener("install", (event) => {
  const index = new Request(scope, { cache: "no-cache" });
  const usual = site.files.filter((file) => !LARGE.includes(file)).map(address);
  event.waitUntil(keep([index, ...usual]).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(`${scope} `) && name !== cacheName;
  const cleared = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(cleared.then(() => self.clients.claim()));
});

// The page asks for the large libraries once it has been open for a while.
self.addEventListener("message", (event) => {
  event.waitUntil(keep(LARGE.map(address)).then(() => event.source.postMessage("kept")));
});

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (url === scope || url === `${scope}index.html`) event.respondWith(newestIndex(event.request));
  else if (url.startsWith(address(""))) event.respondWith(kept(url));
});

/** The index names the folder, so a new build is seen at the next visit. A poor connection counts as none. */
async function newestIndex(request) {
  const cache = await caches.open(cacheName);
  const fetched = fetch(request).then((response) => (response.status >= 400 ? cache.match(scope) : response));
  const late = new Promise((resolve) => setTimeout(resolve, 3000));
  return (await Promise.race([fetched.catch(() => undefined), late])) ?? cache.match(scope);
}

async function kept(url) {
  await keep([url]);
  return caches.match(url, { cacheName });
}
