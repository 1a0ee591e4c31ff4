// The service worker, which keeps every file of the site. The build puts FILES above this: each path, and its digest.
//
// A file's key in the cache has its digest, so a new version downloads only what changed. It takes over once the
// old version's tabs are closed, so no page mixes the two.

const root = new URL(".", location);
const keyOf = (path) => new URL(`${path}?${FILES[path]}`, root).href;
const cached = () => caches.open(`marlin ${root}`);

async function keepAll() {
  const cache = await cached();
  await Promise.all(Object.keys(FILES).map(async (path) => (await cache.match(keyOf(path))) ?? cache.add(keyOf(path))));
}

async function dropOthers() {
  const [cache, wanted] = [await cached(), new Set(Object.keys(FILES).map(keyOf))];
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  await clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(keepAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
self.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const path = url.pathname.slice(root.pathname.length).replace(/index\.html$/, "");
  if (!url.href.startsWith(root.href)) return;
  if (path === "practice") event.respondWith(Response.redirect(new URL(`practice/${url.search}`, root)));
  if (!Object.hasOwn(FILES, path)) return;
  event.respondWith(cached().then(async (cache) => (await cache.match(keyOf(path))) ?? fetch(event.request)));
});
